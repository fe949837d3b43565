//! Digs with any triangles. The mesh is refused, or no soil is made or lost and none is left inside the body.

#![no_main]

use arbitrary::Arbitrary;
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Options, Pose, Shape, Up};
use talus_fuzz::{Number, Place, Small, Vector, plain};

#[derive(Arbitrary, Debug)]
struct Input {
    is_y_up: bool,
    has_forces: bool,
    scale: Option<Vector>,
    offset: Option<Place>,
    path: [Place; 3],
    pour: (Vector, Number),
    vertices: Vec<Vector>,
    triangles: Vec<[Small<240>; 3]>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let mut options = Options::new(24, 20, 0.125);
    (options.origin, options.height_step) = ([-1.5, -1.25], 0.01);
    options.up = if input.is_y_up { Up::Y } else { Up::Z };
    let mut field = Field::new(&options).unwrap();

    let vertices: Vec<_> = input.vertices.iter().copied().map(plain).collect();
    let index = |Small(index)| if index < 240 { index % vertices.len().max(1) as u32 } else { index };
    let triangles: Vec<_> = input.triangles.iter().map(|corners| corners.map(index)).collect();
    let geometry =
        Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: input.scale.map_or([1.0; 3], plain) };
    let shape = Shape { geometry, offset: input.offset.map_or(Pose::at([0.0; 3]), Pose::from) };
    let Ok(body) = field.add_body(&[shape], Pose::at([0.0, 0.5, 0.5]), BodyOptions::default()) else { return };

    if input.has_forces {
        field.set_force_options(body, ForceOptions::default()).unwrap();
    }

    // Sweeping a huge body a long way is slow by nature, and finds nothing that a short sweep does not.
    let is_small = field.body_triangles(body).unwrap().flatten().flatten().all(|metres| metres.abs() < 5.0);
    for place in input.path {
        let pose = Pose::from(place);
        let is_swept = is_small && pose.position.iter().all(|metres| metres.abs() < 5.0);
        let _ = if is_swept { field.set_pose(body, pose) } else { field.teleport(body, pose) };
        let _ = field.pour(plain(input.pour.0), input.pour.1.0 / 10.0, 0);
        let mass = field.totals().mass;
        field.step(0.01).unwrap();
        assert_eq!(field.totals().mass, mass, "the mass drifted");
    }
    for (x, y) in (0..24).flat_map(|x| (0..20).map(move |y| (x, y))) {
        let ground = field.strata(x, y).unwrap().height;
        for (layer, _) in field.layers(x, y).unwrap() {
            assert!(ground <= layer.bottom, "the terrain at {x}, {y} is inside {layer:?}");
        }
    }
    Field::restore(&field.save().unwrap(), options.instruction_set).unwrap();
});
