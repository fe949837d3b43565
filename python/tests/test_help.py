"""What `help` shows."""

import pydoc

import pytest

import talus_soil as ts


@pytest.mark.parametrize("name", ts.__all__)
def test_help_spells_out_no_alias_and_no_plumbing(name):
    text = pydoc.render_doc(getattr(ts, name), renderer=pydoc.plaintext)
    assert not [noise for noise in ("_SupportsArray", "_NestedSequence", "partial") if noise in text]


def test_attributes_have_their_own_docstrings():
    assert ts.Forces.total.__doc__ == "(Wrench) The sum of the next four."
    assert "neighbours\n    4 makes diamond" in ts.FieldOptions.__doc__
