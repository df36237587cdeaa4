"""The options of `pytest --symderive`.

pytest loads this module in every project where symderive is installed, so it imports nothing
until it is asked to work.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symderive", "checking written mathematics")
    group.addoption(
        "--symderive",
        action="store_true",
        help="make each step of the documents and docstrings a test",
    )
    group.addoption(
        "--symderive-strict",
        action="store_true",
        help="the same, and fail conditional and unchecked steps too",
    )


def pytest_configure(config: pytest.Config) -> None:
    strict = config.getoption("symderive_strict")
    if strict or config.getoption("symderive"):
        from symderive.pytest_plugin.items import Documents

        config.pluginmanager.register(Documents(config, strict), "symderive-documents")
