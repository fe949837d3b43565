"""Drags a mesh file through the ground along x, lifts it out, and draws what it left and what it lifted."""

import argparse
import sys
from pathlib import Path

import numpy as np
import trimesh
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from trimesh.transformations import euler_matrix

import talus_soil
from talus_soil.tools import read_mesh

CELL_SIZE = 0.05
DRAG = 3.0


def dig(mesh: trimesh.Trimesh, depth: float) -> tuple[talus_soil.Field, talus_soil.Body]:
    """Digs on a site that is far larger than any tool, since untouched ground costs nothing."""
    field = talus_soil.Field.flat((4001, 4001), CELL_SIZE, origin=(-100, -100), neighbours=8, max_iterations=10)
    # The body's origin is under the middle of the mesh, level with its lowest point.
    origin = [*mesh.bounds.mean(axis=0)[:2], mesh.bounds[0, 2]]
    tool = field.add_body(talus_soil.Mesh(mesh.vertices - origin, mesh.faces), [-1.0, 0.0, 0.1])
    corners = [[-1.0, 0.0, 0.1], [0.0, 0.0, -depth], [DRAG, 0.0, -depth], [DRAG, 0.0, 1.5]]
    for position in np.linspace(corners[:-1], corners[1:], 200, axis=1).reshape(-1, 3):
        tool.set_pose(position)
        field.step(0.01)
    field.settle()
    return field, tool


def draw_tool(figure: Figure, tool: talus_soil.Body) -> None:
    load, steel = tool.load_mesh(), tool.triangles()
    # Matplotlib sorts triangles by depth only within one collection, and by their centres, so long ones are cut up.
    corners = steel.reshape(-1, 3)
    longest = np.ptp(corners, axis=0).max() / 25
    points, faces = trimesh.remesh.subdivide_to_size(corners, np.arange(len(corners)).reshape(-1, 3), longest)
    triangles = np.concatenate([points[faces], load.vertices[load.triangles]])
    colours = ["steelblue"] * len(faces) + ["peru"] * len(load.triangles)
    axes = figure.add_subplot(1, 3, 3, projection="3d", elev=35, azim=-30)
    axes.add_collection3d(Poly3DCollection(triangles, facecolors=colours, shade=True, antialiased=False))
    axes.set_aspect("equal")
    axes.set_axis_off()


def draw(field: talus_soil.Field, tool: talus_soil.Body, path: Path) -> None:
    figure = Figure(figsize=(13, 5.5), layout="constrained")
    heights = field.height_patch([DRAG / 2, 0, 0], shape=(121, 181), spacing=CELL_SIZE)
    limit = np.abs(heights).max()
    extent = (DRAG / 2 - 4.5, DRAG / 2 + 4.5, -3, 3)
    axes = figure.add_subplot(1, 3, (1, 2))
    image = axes.imshow(heights, cmap="RdBu", vmin=-limit, vmax=limit, origin="lower", extent=extent)
    figure.colorbar(image, label="height, m")
    draw_tool(figure, tool)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path, help="STL, OBJ or any other file that trimesh reads, with z up")
    parser.add_argument("--scale", type=float, default=1.0, help="the metres in one of its units")
    parser.add_argument("--turn", type=float, nargs=3, default=[0, 0, 0], help="degrees about x, then y, then z")
    parser.add_argument("--depth", type=float, default=0.15, help="in metres; default: %(default)s")
    parser.add_argument("--picture", type=Path, default=Path("out/dig_mesh.png"))
    arguments = parser.parse_args()
    try:
        is_ours = arguments.mesh.suffix.lower() in (".stl", ".obj")
        mesh = trimesh.Trimesh(*read_mesh(arguments.mesh)) if is_ours else trimesh.load_mesh(arguments.mesh)
        if mesh.is_empty:
            raise ValueError("it has no triangles")
        mesh.apply_scale(arguments.scale).apply_transform(euler_matrix(*np.radians(arguments.turn)))
        field, tool = dig(mesh, arguments.depth)
        draw(field, tool, arguments.picture)
    except (ValueError, OSError, NotImplementedError) as error:
        sys.exit(f"cannot dig with {arguments.mesh}: {error}")
    print(f"lifted {tool.load.volume:.3f} m3, drift {field.totals().steps} height steps, drew {arguments.picture}")


if __name__ == "__main__":
    main()
