"""modlite: builds WebAssembly modules. It checks indices and nesting; a runtime checks types."""

from kit.modlite.code import Body, ModuleError, Type
from kit.modlite.module import PAGE_BYTES, Module

__all__ = ["PAGE_BYTES", "Body", "Module", "ModuleError", "Type"]
