//! One model of MuJoCo and its data, as slices and calls. Each pointer is read anew, since MuJoCo moves some in every step.

use std::{ffi::CStr, mem};

use libc::c_char;

use super::{contacts::ContactLayout, errors::Log, symbols::Symbols};
use crate::{Result, error::invalid};

const MODEL: usize = 0;
pub(super) const DATA: usize = 1;

/// The function of that name, as the pointer type `F`.
pub(super) unsafe fn function<F>(symbols: &Symbols, name: &str) -> Result<F> {
    let address =
        Some(symbols.get(name)?.value).filter(|&it| it != 0).ok_or_else(|| invalid(name, "null", "be a function"))?;
    // SAFETY: the caller vouches for the symbol and its type.
    Ok(unsafe { mem::transmute_copy(&address) })
}

type Model = *const u8;
type Data = *mut u8;

macro_rules! engine {
    (
        counts { $($count_in:ident $count_of:literal: $($count:ident)*;)* }
        options { $($option:ident: $option_type:ty,)* }
        arrays { $($array_in:ident $array_of:literal [$length:ident] $($array:ident $(/ $array_mut:ident)?: $item:ty),*;)* }
        readings { $([$rows:ident] $($reading:ident: $width:literal),*;)* }
        constants { $($constant:ident = $constant_name:literal,)* }
        stages { $($stage:ident)* }
        functions { $($function:ident($($argument:ty),*) $(-> $result:ty)?;)* }
    ) => {
        #[allow(non_snake_case)]
        pub(super) struct Layout {
            $($(pub $count: (usize, usize),)*)*
            $($option: usize,)*
            $($(pub $array: Option<usize>,)*)*
            readings: [usize; [$($($width,)*)*].len()],
            $($stage: unsafe extern "C" fn(Model, Data),)*
            $(pub $function: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        /// Those that have changed between releases, or may.
        #[derive(Clone, Copy)]
        pub struct Constants {
            $(pub $constant: i32,)*
        }

        unsafe fn look_up(symbols: &Symbols) -> Result<(Layout, Constants)> {
            let count = |name: &str| symbols.member::<i32>(name).map(|at| (at, 4)).or_else(|_| symbols.member::<i64>(name).map(|at| (at, 8)));
            // Only the discrete integrator has these, and older releases lack it.
            let is_optional = |name: &str| name.starts_with("mjData.efm_") && symbols.get(name).is_err();
            let options = symbols.get("mjModel.opt")?.value;
            let layout = Layout {
                $($($count: count(concat!($count_of, ".", stringify!($count)))?,)*)*
                $($option: options + symbols.member::<$option_type>(concat!("mjOption.", stringify!($option)))?,)*
                $($($array: {
                    let name = concat!($array_of, ".", stringify!($array));
                    (!is_optional(name)).then(|| symbols.member::<$item>(name)).transpose()?
                },)*)*
                readings: [$($(symbols.member::<f64>(concat!("mjData.", stringify!($reading)))?,)*)*],
                // SAFETY: the caller vouches for the symbols, and these are the types in mujoco.h.
                $($stage: unsafe { function(symbols, stringify!($stage)) }?,)*
                // SAFETY: likewise.
                $($function: unsafe { function(symbols, stringify!($function)) }?,)*
            };
            Ok((layout, Constants { $($constant: symbols.get($constant_name)?.value as i32,)* }))
        }

        #[allow(non_snake_case)]
        impl Engine {
            $($(#[inline] pub fn $count(&self) -> usize {
                let (at, size) = self.layout.$count;
                // SAFETY: that member has this size.
                unsafe { if size == 4 { *self.at::<i32>($count_in, at) as usize } else { *self.at::<i64>($count_in, at) as usize } }
            })*)*
            $(#[inline] pub fn $option(&self) -> $option_type {
                // SAFETY: that member has this type.
                unsafe { *self.at(MODEL, self.layout.$option) }
            })*
            $($(
                #[inline] #[allow(dead_code, reason = "some are only written")] pub fn $array(&self) -> &[$item] {
                    // SAFETY: that array has this type and length, and only a call that has `&mut self` changes it.
                    unsafe { &*self.array($array_in, self.layout.$array, self.$length()) }
                }
                $(#[inline] pub fn $array_mut(&mut self) -> &mut [$item] {
                    // SAFETY: likewise.
                    unsafe { &mut *self.array($array_in, self.layout.$array, self.$length()) }
                })?
            )*)*
            fn reading_arrays(&self) -> impl Iterator<Item = *mut [f64]> {
                let arrays = self.layout.readings.into_iter().zip([$($(self.$rows() * $width,)*)*]);
                // SAFETY: each array has this type and length.
                arrays.map(|(offset, length)| unsafe { self.array(DATA, Some(offset), length) })
            }
            /// What a step has worked out that controllers and rewards read, and that MuJoCo's state leaves out.
            pub fn readings(&self) -> impl Iterator<Item = &[f64]> {
                // SAFETY: only a call that has `&mut self` changes them.
                self.reading_arrays().map(|array| unsafe { &*array })
            }
            pub fn readings_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
                // SAFETY: likewise, and no two of them overlap.
                self.reading_arrays().map(|array| unsafe { &mut *array })
            }
            $(pub fn $stage(&mut self) -> Result<()> {
                let stage = self.layout.$stage;
                // SAFETY: the model and the data are live, and belong together.
                self.call(|model, data| unsafe { stage(model, data) })
            })*
        }
    };
}

engine! {
    counts {
        MODEL "mjModel": nq nv nu nactuator nout nbody njnt ngeom nsite ncam nmesh nmeshvert nmeshface nhfield nhfielddata npair
            nexclude ntendon nflex nsensor nsensordata nkey nC nD nJmom;
        DATA "mjData": ncon ne nf nefc nJ;
    }
    options { timestep: f64, gravity: [f64; 3], integrator: i32, cone: i32, disableflags: i32, enableflags: i32, }
    arrays {
        MODEL "mjModel" [nbody] body_parentid: i32, body_rootid: i32, body_weldid: i32, body_treeid: i32,
            body_mocapid: i32, body_dofadr: i32,
            body_dofnum: i32, body_geomadr: i32, body_geomnum: i32, body_ipos: [f64; 3];
        MODEL "mjModel" [njnt] jnt_type: i32, jnt_bodyid: i32;
        MODEL "mjModel" [nv] dof_parentid: i32, dof_damping: f64, M_rownnz: i32, D_rowadr: i32, D_diag: i32;
        MODEL "mjModel" [ngeom] geom_type: i32, geom_bodyid: i32, geom_dataid: i32, geom_contype / geom_contype_mut: i32,
            geom_conaffinity / geom_conaffinity_mut: i32, geom_matid / geom_matid_mut: i32, geom_rgba / geom_rgba_mut: [f32; 4],
            geom_size: [f64; 3], geom_pos: [f64; 3], geom_quat: [f64; 4], geom_aabb: [[f64; 3]; 2], geom_friction: [f64; 3];
        MODEL "mjModel" [nsite] site_bodyid: i32;
        MODEL "mjModel" [ncam] cam_bodyid: i32, cam_projection: i32, cam_fovy: f64, cam_resolution: [i32; 2],
            cam_sensorsize: [f32; 2], cam_intrinsic: [f32; 4];
        MODEL "mjModel" [nmesh] mesh_vertadr: i32, mesh_vertnum: i32, mesh_faceadr: i32, mesh_facenum: i32;
        MODEL "mjModel" [nmeshvert] mesh_vert: [f32; 3];
        MODEL "mjModel" [nmeshface] mesh_face: [u32; 3];
        MODEL "mjModel" [nhfield] hfield_size: [f64; 4], hfield_nrow: i32, hfield_ncol: i32, hfield_adr: i32;
        MODEL "mjModel" [nhfielddata] hfield_data / hfield_data_mut: f32;
        MODEL "mjModel" [npair] pair_geom1: i32, pair_geom2: i32, pair_margin / pair_margin_mut: f64;
        MODEL "mjModel" [nexclude] exclude_signature: i32;
        MODEL "mjModel" [nactuator] actuator_outnum: i32, actuator_biastype: i32, actuator_biasprm: [f64; 10],
            actuator_forcelimited: u8, actuator_forcerange: [f64; 2];
        MODEL "mjModel" [nsensor] sensor_type: i32, sensor_objtype: i32, sensor_objid: i32, sensor_reftype: i32,
            sensor_refid: i32, sensor_intprm: [i32; 3], sensor_adr: i32, sensor_dim: i32, sensor_cutoff: f64,
            sensor_historyadr: i32, sensor_needstage: i32;
        MODEL "mjModel" [nkey] key_time: f64;
        DATA "mjData" [nq] qpos / qpos_mut: f64;
        DATA "mjData" [nv] qvel: f64, qfrc_applied / qfrc_applied_mut: f64, qfrc_smooth: f64, cdof: [f64; 6], efm_c: f64,
            efm_ca: f64, efm_diag: f64;
        DATA "mjData" [nu] ctrl / ctrl_mut: f64;
        DATA "mjData" [nbody] xipos: [f64; 3], xquat: [f64; 4], subtree_com: [f64; 3], xfrc_applied / xfrc_applied_mut: [f64; 6];
        DATA "mjData" [ngeom] geom_xpos: [f64; 3], geom_xmat: [f64; 9];
        DATA "mjData" [nsite] site_xpos: [f64; 3], site_xmat: [f64; 9];
        DATA "mjData" [ncam] cam_xpos: [f64; 3], cam_xmat: [f64; 9];
        DATA "mjData" [nsensordata] sensordata / sensordata_mut: f64;
        DATA "mjData" [nC] M: f64;
        DATA "mjData" [nD] qDeriv: f64;
        DATA "mjData" [nout] actuator_force: f64, moment_rownnz: i32, moment_rowadr: i32;
        DATA "mjData" [nJmom] moment_colind: i32, actuator_moment: f64;
        DATA "mjData" [nefc] efc_type: i32, efc_id: i32, efc_J_rownnz: i32, efc_J_rowadr: i32, efc_frictionloss: f64,
            efc_D: f64, efc_vel: f64, efc_aref: f64, efc_force / efc_force_mut: f64, efc_state / efc_state_mut: i32;
        DATA "mjData" [nJ] efc_J: f64, efc_J_colind: i32;
    }
    readings {
        [nsensordata] sensordata: 1;
        [nbody] xpos: 3, xquat: 4, xmat: 9, xipos: 3, ximat: 9, subtree_com: 3, cinert: 10, cvel: 6, cacc: 6, cfrc_int: 6, cfrc_ext: 6;
        [ngeom] geom_xpos: 3, geom_xmat: 9;
        [nsite] site_xpos: 3, site_xmat: 9;
        [ncam] cam_xpos: 3, cam_xmat: 9;
        [nv] qacc: 1, qfrc_actuator: 1, qfrc_bias: 1, qfrc_constraint: 1;
        [nout] actuator_force: 1;
        [ntendon] ten_length: 1, ten_velocity: 1;
    }
    constants {
        no_constraints = "mjDSBL_CONSTRAINT", no_contact = "mjDSBL_CONTACT", no_damper = "mjDSBL_DAMPER",
        no_euler_damping = "mjDSBL_EULERDAMP", no_sensors = "mjDSBL_SENSOR", sleep = "mjENBL_SLEEP",
        elliptic_cone = "mjCONE_ELLIPTIC", elliptic_contact = "mjCNSTR_CONTACT_ELLIPTIC", affine_bias = "mjBIAS_AFFINE",
        velocity_stage = "mjSTAGE_VEL", rangefinder = "mjSENS_RANGEFINDER", contact_sensor = "mjSENS_CONTACT",
        whole_state = "mjSTATE_INTEGRATION", physics_state = "mjSTATE_FULLPHYSICS", body = "mjOBJ_BODY", geom = "mjOBJ_GEOM",
        site = "mjOBJ_SITE", hinge = "mjJNT_HINGE", perspective = "mjPROJ_PERSPECTIVE",
    }
    stages {
        mj_step1 mj_step2 mj_sensorPos mj_sensorVel mj_kinematics mj_fwdActuation mj_fwdAcceleration mj_rnePostConstraint mj_makeConstraint mj_island
        mj_projectConstraint mj_referenceConstraint mj_resetData
    }
    functions {
        mj_forwardSkip(Model, Data, i32, i32);
        mj_isSparse(Model) -> i32;
        mj_id2name(Model, i32, i32) -> *const c_char;
        mj_stateSize(Model, i32) -> i32;
        mj_getState(Model, Data, *mut f64, i32);
        mj_setState(Model, Data, *const f64, i32);
        mj_addContact(Model, Data, *const u8) -> i32;
        mj_ray(Model, Data, &[f64; 3], &[f64; 3], *const u8, u8, i32, &mut i32, &mut [f64; 3]) -> f64;
        mj_rayMesh(Model, Data, i32, &[f64; 3], &[f64; 3], *mut f64) -> f64;
        mju_rayGeom(&[f64; 3], &[f64; 9], &[f64; 3], &[f64; 3], &[f64; 3], i32, *mut f64) -> f64;
    }
}

pub struct Engine {
    structs: [*mut u8; 2],
    pub(super) layout: Layout,
    pub(super) contacts: ContactLayout,
    pub constants: Constants,
    log: Log,
    /// The offsets of the time, and of the two ends of the stack in use.
    time: usize,
    stack: [usize; 2],
}

// SAFETY: MuJoCo ties neither struct to a thread.
unsafe impl Send for Engine {}

impl Engine {
    /// The symbols are true of `model` and `data`, which belong together and outlive it.
    pub(super) unsafe fn new(symbols: &Symbols, model: *mut u8, data: *mut u8) -> Result<Self> {
        if [symbols.get("mjNBIAS")?.value, symbols.get("mjNSENS")?.value] != [10, 3] {
            return Err(invalid("mjNBIAS or mjNSENS", "new", "be as it is from MuJoCo 3.11 to 4.2"));
        }
        // SAFETY: the caller vouches for the symbols.
        let ((layout, constants), log) = unsafe { (look_up(symbols)?, Log::new(symbols)?) };
        let (contacts, time) = (ContactLayout::new(symbols)?, symbols.member::<f64>("mjData.time")?);
        let stack = [symbols.member::<usize>("mjData.pstack")?, symbols.member::<usize>("mjData.pbase")?];
        Ok(Self { structs: [model, data], layout, contacts, constants, log, time, stack })
    }

    /// Of the model and of the data.
    pub fn addresses(&self) -> [usize; 2] {
        self.structs.map(<*mut u8>::addr)
    }

    #[inline]
    pub(super) fn at<T>(&self, owner: usize, offset: usize) -> *mut T {
        self.structs[owner].wrapping_add(offset).cast()
    }

    /// The array that the member at `offset` points at, which is empty if there is none.
    #[inline]
    unsafe fn array<T>(&self, owner: usize, offset: Option<usize>, length: usize) -> *mut [T] {
        // SAFETY: the caller vouches for the member.
        let first = offset.map(|offset| unsafe { *self.at::<*mut T>(owner, offset) }).filter(|it| !it.is_null());
        first.map_or(&mut [], |first| std::ptr::slice_from_raw_parts_mut(first, length))
    }

    pub(super) fn call<R>(&mut self, call: impl FnOnce(Model, Data) -> R) -> Result<R> {
        let ends = self.stack.map(|offset| self.at::<usize>(DATA, offset));
        // SAFETY: those members have this type.
        let before = ends.map(|end| unsafe { *end });
        let result = self.log.catching(|| call(self.structs[MODEL], self.structs[DATA]));
        // SAFETY: likewise. An error leaves the frames that it has jumped out of on MuJoCo's stack.
        result.inspect_err(|_| ends.into_iter().zip(before).for_each(|(end, before)| unsafe { *end = before }))
    }

    pub fn time(&self) -> f64 {
        // SAFETY: that member has this type.
        unsafe { *self.at(DATA, self.time) }
    }

    /// Works out all that follows the velocities.
    pub fn forward_from_velocities(&mut self, with_sensors: bool) -> Result<()> {
        let (forward, stage) = (self.layout.mj_forwardSkip, self.constants.velocity_stage);
        // SAFETY: the model and the data are live, and belong together. So it is in each call below.
        self.call(|model, data| unsafe { forward(model, data, stage, i32::from(!with_sensors)) })
    }

    pub fn is_sparse(&self) -> bool {
        // SAFETY: as above.
        unsafe { (self.layout.mj_isSparse)(self.structs[MODEL]) != 0 }
    }

    pub fn name(&self, kind: i32, id: usize) -> Option<&str> {
        // SAFETY: as above, and a name lies in the model and ends with a 0.
        unsafe {
            CStr::from_ptr((self.layout.mj_id2name)(self.structs[MODEL], kind, id as i32).as_ref()?).to_str().ok()
        }
    }

    /// `kind` is one of the constants.
    pub fn state_size(&self, kind: i32) -> usize {
        // SAFETY: as above.
        unsafe { (self.layout.mj_stateSize)(self.structs[MODEL], kind) as usize }
    }

    pub fn get_state(&self, state: &mut [f64], kind: i32) {
        assert_eq!(state.len(), self.state_size(kind));
        // SAFETY: as above, and it has room.
        unsafe { (self.layout.mj_getState)(self.structs[MODEL], self.structs[DATA], state.as_mut_ptr(), kind) }
    }

    pub fn set_state(&mut self, state: &[f64], kind: i32) -> Result<()> {
        assert_eq!(state.len(), self.state_size(kind));
        let set = self.layout.mj_setState;
        // SAFETY: as above, and it is whole.
        self.call(|model, data| unsafe { set(model, data, state.as_ptr(), kind) })
    }

    /// The distance to the first geom on a ray that is not of `body`, that geom, and its normal.
    pub fn ray(&mut self, [from, way]: [[f64; 3]; 2], body: i32) -> Result<Option<(f64, usize, [f64; 3])>> {
        let (ray, mut geom, mut normal) = (self.layout.mj_ray, -1, [0.0; 3]);
        // SAFETY: as above.
        let distance = self.call(|model, data| unsafe {
            ray(model, data, &from, &way, std::ptr::null(), 1, body, &mut geom, &mut normal)
        })?;
        Ok((geom >= 0).then_some((distance, geom as usize, normal)))
    }

    /// How many times `way` it is to a geom that is a primitive or a mesh, or −1.
    pub fn ray_to(&mut self, geom: usize, is_mesh: bool, [from, way]: [[f64; 3]; 2]) -> Result<f64> {
        let (place, axes, size, kind) =
            (self.geom_xpos()[geom], self.geom_xmat()[geom], self.geom_size()[geom], self.geom_type()[geom]);
        let (to_mesh, to_primitive, none) = (self.layout.mj_rayMesh, self.layout.mju_rayGeom, std::ptr::null_mut());
        // SAFETY: as above, and the geom exists.
        self.call(|model, data| unsafe {
            if is_mesh {
                to_mesh(model, data, geom as i32, &from, &way, none)
            } else {
                to_primitive(&place, &axes, &size, &from, &way, kind, none)
            }
        })
    }
}
