import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def installed_postgres(request):
    if not (
        shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or os.getenv("CI") == "true"
    ):
        pytest.skip("PostgreSQL is not installed")
    return request.getfixturevalue("postgres")
