"""Expecting a refusal by its code, where its wording is not the point."""

from contextlib import contextmanager

import pytest

import core


@contextmanager
def refused(code):
    with pytest.raises(core.Refusal) as caught:
        yield
    assert caught.value.code is core.RefusalCode(code), caught.value
