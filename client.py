"""`python client.py run ...` is `remit run ...`, and so for every command."""

from remit.cli import main

if __name__ == "__main__":
    main()
