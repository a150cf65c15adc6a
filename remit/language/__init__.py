"""The spec language: from text and a vocabulary to a contract. Pure."""

from remit.language.catalogue import Catalogue
from remit.language.children import Compiled
from remit.language.compiler import compile_spec
from remit.language.explanation import Row, explain
from remit.language.vocabulary import Vocabulary

__all__ = ["Catalogue", "Compiled", "Row", "Vocabulary", "compile_spec", "explain"]
