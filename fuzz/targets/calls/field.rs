//! Calls on a field.

use std::ptr::{from_ref, null, null_mut};

use arbitrary::Arbitrary;
use talus::ffi::{
    field::{
        arrays::*, bodies::*, export::*, forces::*, handle::*, layers::*, materials::*, options::*, parcels::*,
        prepared::*, queries::*, step::*, terrain::*,
    },
    status::*,
};
use talus_fuzz::{Number, Place, Small, Vector, plain};

use crate::{
    batch::Many,
    coupling::Coupled,
    last_error,
    link::Link,
    meshes,
    motion::{Drive, check_parcels},
    saved,
    shapes::{Part, Window, pose},
    sized,
    soil::Soil,
    succeeds,
};

/// The most samples along a side, which is more than one tile.
const SIDE: u32 = 72;

#[derive(Arbitrary, Debug)]
pub struct Setup {
    size: [u8; 2],
    fine_steps: bool,
    neighbours: Small<4>,
    switches: [Small<2>; 3],
    repose_angle: Number,
    materials: Option<[(Soil, Option<Number>); 2]>,
    /// The cap on parcels, unless the model is static.
    dynamic: Option<Small<40>>,
    gravity: Option<Number>,
}

pub type Body = Small<3>;

#[derive(Arbitrary, Debug)]
pub enum Call {
    Step(Number),
    Settle(u8),
    Add(Box<(Part, Option<Part>)>, Place),
    /// The setup, if any, is of another field that prepares the shape.
    AddPrepared(Box<(Part, Option<Setup>)>, Place),
    Remove(Body),
    Sweep(Body, Place),
    /// The second body, if any, moves with the first.
    Drive(Body, Option<Body>, Drive),
    Teleport(Body, Place),
    Switch(Body, [Small<2>; 2]),
    Feel(Body, [bool; 4], [Number; 2]),
    Velocity(Body, [Vector; 3]),
    Dynamics(Body, Option<Box<Link>>),
    Heights(Window, [Number; 2], Small<2>),
    Bedrock(Window, Number),
    Materials(Window, Small<2>),
    Stratum(Window, Small<2>, [Number; 2]),
    /// One value, for the whole grid if there is no window.
    Fill(Option<Window>, Fill),
    ReadMaterials(Option<Window>, [bool; 2]),
    ReadCompaction(Option<Window>),
    ReadComposition(Option<Window>, Body),
    Disturb,
    Pour(Vector, Number, Small<2>),
    PourMoving([Vector; 2], Number, Small<2>),
    Layers([Small<16>; 2], Vec<Vector>),
    MovePair([Small<16>; 2], [Small<3>; 3]),
    Look(Vector, Vector, Place),
    Export([Small<4>; 2], [Number; 2]),
    Many(Box<Many>),
    Coupled(Box<Coupled>),
    MarkStart,
    Reset(u8, Option<Number>),
    Restore,
    Clone,
    LoadMesh(Body),
    TerrainMesh(Option<Window>),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Fill {
    Heights(Number, Small<2>),
    Bedrock(Number),
    Material(Small<2>),
    Stratum(Small<2>, Number),
}

pub fn run(setup: &Setup, calls: &[Call]) {
    // SAFETY: every pointer is to a live value, and every array is as long as the call is told.
    unsafe {
        let Some(mut field) = create(setup) else { return };
        let state = |field| {
            let (mut totals, mut masses) = (sized!(talus_totals), [0_i64; 2]);
            succeeds(talus_field_get_totals(field, &mut totals));
            succeeds(talus_field_get_masses(field, masses.as_mut_ptr(), masses.len(), &mut 0));
            assert_eq!(masses[0].wrapping_add(masses[1]), totals.mass);
            (masses, saved(|bytes, capacity, size| talus_field_save(field, bytes, capacity, size)))
        };
        let (mut before, mut bodies) = (state(field), Vec::new());
        for call in calls {
            let status = make(call, &mut field, &mut bodies, &before.1);
            assert_ne!(status, TALUS_ERROR_POISONED, "{call:?}: {}", last_error());
            let after = state(field);
            use Call::*;
            if matches!(call, Restore | Clone | ReadMaterials(..) | LoadMesh(..) | TerrainMesh(..))
                || matches!(call, ReadCompaction(..) | ReadComposition(..))
                || matches!(call, Many(many) if many.only_reads())
                || [TALUS_ERROR_INVALID_ARGUMENT, TALUS_ERROR_STALE_BODY].contains(&status)
            {
                assert!(after == before, "{call:?} changed the field: {}", last_error());
            } else if !matches!(call, Many(many) if many.is_reset())
                && !matches!(
                    call,
                    Heights(..)
                        | Bedrock(..)
                        | Materials(..)
                        | Stratum(..)
                        | Fill(..)
                        | Pour(..)
                        | PourMoving(..)
                        | Layers(..)
                        | Reset(..)
                )
            {
                assert_eq!(after.0, before.0, "{call:?} changed the mass of a material");
            }
            for &body in &bodies {
                let mut forces = sized!(talus_forces);
                talus_field_get_forces(field, body, &mut forces);
                let wrench = [forces.total.force, forces.total.torque];
                assert!(wrench.as_flattened().iter().all(|part| part.is_finite()), "{call:?} gave {wrench:?}");
            }
            check_parcels(field, matches!(call, Settle(_)) && status == TALUS_OK);
            before = after;
        }
        succeeds(talus_field_destroy(field));
    }
}

unsafe fn create(setup: &Setup) -> Option<*mut talus_field> {
    let mut options = sized!(talus_field_options);
    [options.width, options.height] = setup.size.map(|samples| u32::from(samples) % SIDE + 1);
    [options.order, options.up, options.bank] = setup.switches.map(|switch| switch.0);
    (options.cell_size, options.origin_x, options.origin_y) = (0.125, -1.0, -1.0);
    options.height_step = if setup.fine_steps { 0.001 } else { 0.02 };
    (options.neighbours, options.repose_angle) =
        (2_u32.wrapping_shl(setup.neighbours.0) & !2, 0.6 + setup.repose_angle.0);
    if let Some(Small(most)) = setup.dynamic {
        (options.model, options.max_parcels) = (TALUS_MODEL_DYNAMIC, most);
    }
    // The fourth power reaches from an asteroid's to beyond Earth's.
    options.gravity = setup.gravity.map_or(options.gravity, |it| 30.0 * it.0.powi(4));
    let (mut materials, mut field) = ([sized!(talus_material); 2], null_mut());
    // SAFETY: as in `run`.
    unsafe {
        for (material, (soil, swell)) in materials.iter_mut().zip(setup.materials.into_iter().flatten()) {
            *material = soil.material();
            material.swell = swell.map_or(material.swell, |swell| swell.0);
        }
        (options.materials, options.material_count) = (materials.as_ptr(), 2 * usize::from(setup.materials.is_some()));
        let status = talus_field_create(&options, null(), &mut field);
        assert_ne!(status, TALUS_ERROR_POISONED, "{}", last_error());
        (status == TALUS_OK).then_some(field)
    }
}

unsafe extern "C-unwind" fn count_down(left: *mut std::ffi::c_void, _: u64, _: u64) -> i32 {
    // SAFETY: the context is the counter that `make` holds.
    let left = unsafe { &mut *left.cast::<i32>() };
    *left -= 1;
    (*left < 0).into()
}

unsafe fn make(call: &Call, handle: &mut *mut talus_field, bodies: &mut Vec<u64>, snapshot: &[u8]) -> talus_status {
    let field = *handle;
    let id = |body: Body| bodies.get(body.0 as usize).copied().unwrap_or(body.0.into());
    let rows = |data: *const f64| talus_array { data: data.cast(), x_stride: 0, y_stride: 8, scalar: 0, reserved: 0 };
    let one = |value: &f64| talus_array { y_stride: 0, ..rows(value) };
    // SAFETY: as in `run`. A rectangle that is larger than the arrays is also off the grid, and so is refused.
    unsafe {
        match *call {
            Call::Step(dt) => talus_field_step(field, dt.0.abs(), &mut sized!(talus_report)),
            Call::Settle(most) => {
                let mut left = i32::from(most % 16);
                talus_field_settle(field, Some(count_down), (&raw mut left).cast(), null_mut())
            }
            Call::Add(ref parts, place) => {
                let (first, second) = &**parts;
                let (mut points, mut body) = ([[[0.0; 3]; 3]; 2], 0);
                let parts = [first].into_iter().chain(second).zip(&mut points);
                let shapes: Vec<_> = parts.map(|(part, points)| part.describe(points)).collect();
                let status =
                    talus_field_add_body(field, shapes.as_ptr(), shapes.len(), &pose(place), null(), &mut body);
                bodies.insert(0, body);
                status
            }
            Call::AddPrepared(ref source, place) => {
                let (part, setup) = &**source;
                let (other, mut points) = (setup.as_ref().and_then(|setup| create(setup)), [[0.0; 3]; 3]);
                let (mut prepared, mut body) = (null_mut(), 0);
                let status =
                    talus_prepared_shape_create(other.unwrap_or(field), &part.describe(&mut points), 1, &mut prepared);
                succeeds(talus_field_destroy(other.unwrap_or(null_mut())));
                if status != TALUS_OK {
                    return status;
                }
                let status = talus_field_add_prepared_body(field, prepared, &pose(place), null(), &mut body);
                succeeds(talus_prepared_shape_destroy(prepared));
                bodies.insert(0, body);
                status
            }
            Call::Remove(body) => talus_field_remove_body(field, id(body)),
            Call::Sweep(body, place) => {
                let only = talus_move { field: 0, body: id(body), pose: pose(place) };
                talus_field_step_batch(&field, 1, &only, 1, 0.01, 1, null_mut())
            }
            Call::Drive(lead, other, ref drive) => drive.make(field, id(lead), other.map(id)),
            Call::Teleport(body, place) => talus_field_teleport(field, id(body), &pose(place)),
            Call::Switch(body, [displaces, carries]) => {
                let mut options = sized!(talus_body_options);
                (options.displaces, options.carries) = (displaces.0, carries.0);
                talus_field_set_body_options(field, id(body), &options)
            }
            Call::Feel(body, parts, [mass, friction]) => {
                let mut options = sized!(talus_force_options);
                [options.load, options.cutting, options.bearing, options.traction] = parts.map(u32::from);
                (options.mass, options.tool_friction) = (500.0 * mass.0.abs(), friction.0.abs());
                talus_field_set_force_options(field, id(body), &options)
            }
            Call::Velocity(body, parts) => {
                let [linear, angular, belt] = parts.map(plain);
                talus_field_set_velocity(field, id(body), &talus_velocity { linear, angular, belt })
            }
            Call::Dynamics(body, ref link) => {
                let dynamics = link.as_deref().map(Link::dynamics);
                talus_field_set_dynamics(field, id(body), dynamics.as_ref().map_or(null(), from_ref))
            }
            Call::Heights(window, pair, write) => {
                let heights = [plain(pair); SIDE as usize / 2];
                talus_field_write_heights(field, &window.into(), &rows(heights.as_ptr().cast()), write.0)
            }
            Call::Bedrock(window, height) => {
                talus_field_write_bedrock(field, &window.into(), &rows([height.0; SIDE as usize].as_ptr()))
            }
            Call::Materials(window, material) => {
                talus_field_write_materials(field, &window.into(), [material.0 as u8; (SIDE * SIDE) as usize].as_ptr())
            }
            Call::Stratum(window, material, pair) => {
                let tops = [plain(pair); SIDE as usize / 2];
                talus_field_write_stratum(field, &window.into(), material.0, &rows(tops.as_ptr().cast()))
            }
            Call::ReadComposition(window, body) => {
                let (rect, mut kilograms) = (window.map(talus_rect::from), [0.0; 2]);
                talus_field_get_load_composition(field, id(body), kilograms.as_mut_ptr(), 2, &mut 0);
                assert!(kilograms.iter().all(|&it| it >= 0.0), "a load is {kilograms:?}");
                let rect = rect.as_ref().map_or(null(), from_ref);
                talus_field_get_composition(field, rect, kilograms.as_mut_ptr(), 2, &mut 0)
            }
            Call::Fill(window, fill) => {
                let rect = window.map(talus_rect::from);
                let rect = rect.as_ref().map_or(null(), from_ref);
                match fill {
                    Fill::Heights(height, write) => talus_field_write_heights(field, rect, &one(&height.0), write.0),
                    Fill::Bedrock(height) => talus_field_write_bedrock(field, rect, &one(&height.0)),
                    Fill::Material(material) => talus_field_fill_materials(field, rect, material.0),
                    Fill::Stratum(material, top) => talus_field_write_stratum(field, rect, material.0, &one(&top.0)),
                }
            }
            Call::ReadMaterials(window, wanted) => {
                let (rect, mut materials) = (window.map(talus_rect::from), [0; (SIDE * SIDE) as usize]);
                let array = materials.as_mut_ptr();
                let [bank, loose] = wanted.map(|is_wanted| if is_wanted { array } else { null_mut() });
                talus_field_read_materials(field, rect.as_ref().map_or(null(), from_ref), bank, loose)
            }
            Call::LoadMesh(body) => meshes::read_load(field, id(body)),
            Call::TerrainMesh(window) => {
                meshes::read_terrain(field, window.map(talus_rect::from).as_ref().map_or(null(), from_ref))
            }
            Call::ReadCompaction(window) => {
                let (rect, mut metres) = (window.map(talus_rect::from), [0_f32; (SIDE * SIDE) as usize]);
                let (data, y_stride) = (metres.as_mut_ptr().cast(), 4 * SIDE as isize);
                let buffer = talus_buffer { data, x_stride: 4, y_stride, scalar: TALUS_F32, reserved: 0 };
                let status = talus_field_read_compaction(field, rect.as_ref().map_or(null(), from_ref), &buffer);
                assert!(metres.iter().all(|&it| it >= 0.0), "the compaction is {metres:?}");
                status
            }
            Call::Disturb => talus_field_disturb(field, null()),
            Call::Pour(point, volume, material) => {
                talus_field_pour(field, plain(point).as_ptr(), volume.0 / 10.0, material.0, null_mut())
            }
            Call::PourMoving([point, velocity], volume, material) => {
                let (point, velocity) = (plain(point), plain(velocity).map(|part| 24.0 * part * part.abs()));
                talus_field_pour_moving(
                    field,
                    point.as_ptr(),
                    velocity.as_ptr(),
                    volume.0 / 10.0,
                    material.0,
                    null_mut(),
                )
            }
            Call::Layers([x, y], ref layers) => {
                let layer = |[bottom, thickness, soil]: [f64; 3]| talus_layer {
                    bottom,
                    top: bottom + thickness,
                    soil,
                    body: 0,
                    material: 0,
                    reserved: 0,
                };
                let layers: Vec<_> = layers.iter().copied().map(plain).map(layer).collect();
                talus_field_set_layers(field, x.0, y.0, layers.as_ptr(), layers.len())
            }
            Call::MovePair([Small(x), Small(y)], offsets) => {
                let [layer, across, along] = offsets.map(|offset| offset.0.wrapping_sub(1));
                let (to_x, to_y) = (x.wrapping_add(across), y.wrapping_add(along));
                talus_field_move_pair(field, &talus_pair { x, y, layer: layer as i32, to_x, to_y }, &mut 0)
            }
            Call::Look(origin, direction, robot) => {
                let ray = talus_ray { origin: plain(origin), direction: plain(direction), reach: f64::INFINITY };
                let (mut hit, mut out) = (talus_hit { distance: 0.0, normal: [0.0; 3] }, [0.0; 6]);
                talus_field_get_load(field, id(Small(0)), &mut sized!(talus_load));
                talus_field_get_body_pose(field, id(Small(0)), &mut pose(robot));
                talus_field_sample(field, ray.origin.as_ptr(), 1, 1, &mut hit.distance, out.as_mut_ptr());
                talus_field_height_patch(field, &pose(robot), 3, 2, ray.direction[0], 1, out.as_mut_ptr());
                talus_field_cast_rays(field, &ray, 1, 1, &mut hit)
            }
            Call::Export([block, coarsening], [offset, scale]) => {
                let (mut rects, mut count) = ([talus_rect::default(); 2], 0);
                let mut format = talus_format { block: block.0, coarsening: coarsening.0, ..sized!(talus_format) };
                (format.offset, format.scale) = (offset.0, scale.0);
                let mut samples = vec![0_f32; (SIDE * SIDE) as usize];
                let (data, y_stride) = (samples.as_mut_ptr().cast(), 4 * SIDE as isize);
                let buffer = talus_buffer { data, x_stride: 4, y_stride, scalar: TALUS_F32, reserved: 0 };
                let rects = rects.as_mut_ptr();
                succeeds(talus_field_take_changes(field, rects, 2, &mut count));
                let status = talus_field_export(field, rects, count, &format, &buffer, rects, null_mut());
                let patch = talus_rect { x: block.0, y: coarsening.0, width: SIDE, height: SIDE };
                talus_field_export_patch(field, &patch, &format, &buffer, null_mut());
                talus_field_export_rect(field, &patch, &format, rects);
                // Taking the changes was a change, whether or not the format was refused.
                if status == TALUS_ERROR_INVALID_ARGUMENT { TALUS_OK } else { status }
            }
            Call::Many(ref many) => many.make(field, id),
            Call::Coupled(ref coupled) => coupled.make(field, bodies),
            Call::MarkStart => talus_field_mark_start(field),
            Call::Reset(seed, ref angle) => {
                talus_field_reset(field, seed.into(), angle.as_ref().map_or(null(), |it| &it.0))
            }
            Call::Clone => {
                succeeds(talus_field_clone(field, handle));
                talus_field_destroy(field)
            }
            Call::Restore => {
                succeeds(talus_field_restore(snapshot.as_ptr(), snapshot.len(), TALUS_INSTRUCTIONS_WIDEST, handle));
                talus_field_destroy(field)
            }
        }
    }
}
