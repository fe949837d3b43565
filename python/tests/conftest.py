import numpy as np
import pytest

import talus_soil as ts


@pytest.fixture
def field():
    """Flat ground from -2 to 2 m along x and from -1.5 to 1.5 m along y."""
    return ts.Field.flat((61, 81), 0.05, origin=(-2, -1.5))


@pytest.fixture
def tray(field):
    """A body that holds 10 litres, with its top 1 m up."""
    body = field.add_body(ts.Box([0.4, 0.4, 0.05]), [0, 0, 0.95])
    field.step()
    field.pour([0, 0, 2], 0.01)
    field.settle()
    return body


@pytest.fixture
def spike():
    heights = np.zeros((21, 31))
    heights[10, 12] = 20.0
    return heights
