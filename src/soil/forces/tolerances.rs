//! Every tolerance of the force model. A length in *radii* scales with the body: one radius leads from its origin to the
//! farthest corner of its box.

// The law. These are in metres, since they belong to the soil.

/// How far soil gives before a cut fails, unless the contact has to be stiffer.
pub const GIVE: f64 = 2e-4;
/// The length of path that tells which way a tool is heading. One step's would turn with every tremor.
pub const HEADING: f64 = 2e-4;
/// A shorter move is a tremor, whose direction must not switch a side's friction on and off.
pub const TREMOR: f64 = 1e-6;

// Setting the law up for a move.

/// The longest move that it is set up for, in cells.
pub const LONGEST_GUESS: f64 = 256.0;
/// The farthest from that move that it holds, in cells.
pub const WIDEST_MARGIN: f64 = 2.0;
/// It is set up once more if the solution is this many cells from the move.
pub const BAD_GUESS: f64 = 0.25;
/// Likewise if the body stood, and now goes sideways by this many radii, since it then cuts.
pub const STARTING: f64 = 2e-5;
/// A body stands if it moves by fewer radii than this in a step.
pub const STANDING: f64 = STARTING / 10.0;

// The solver.

/// A contact is at least this many times as stiff as its body's mass over the square of the time step, so that it acts
/// as rigid.
pub const RIGID_CONTACT: f64 = 30.0;
/// In N/m. It keeps that finite for a body that no force moves.
pub const STIFFEST_CONTACT: f64 = 1e13;
/// Likewise for a rigid constraint, which must hold a whole machine by its lightest link. Rounding then takes half of a
/// double's digits.
pub const RIGID_CONSTRAINT: f64 = 1e8;
/// Newton's method ends when the forces balance to this share of their effect. That takes two or three rounds, and ten at
/// an impact.
pub const BALANCED: f64 = 1e-6;
/// The same while a body is in haste, since the next step makes up for a small error, which at rest would be a tremor.
pub const ROUGHLY_BALANCED: f64 = 2e-3;
/// The same and the most rounds for the moves with no soil, while they are only to show how far the soil may be wrong.
pub const GUESSED: (f64, u32) = (0.1, 1);
/// It also ends at this share of the soil's own force, which may be all that is left where large forces cancel.
pub const ROUNDED_FORCE: f64 = 1e-7;
pub const MOST_NEWTON_ROUNDS: u32 = 60;
/// A search along a line ends when the slope has fallen to this share.
pub const FLAT_ENOUGH: f64 = 0.1;
pub const MOST_LINE_TRIES: u32 = 30;
/// How many times the shear's limits are taken from the pressures, and the move is solved with them.
pub const SHEAR_ROUNDS: u32 = 2;
/// A body is in haste if it moves by more radii than this in a step.
pub const HASTE: f64 = 3e-4;
/// One round of shear then does, if it changes each move by under this share.
pub const SETTLED_SHEAR: f64 = 0.05;
/// A move that shortens by fewer radii than this in a step is no impact.
pub const LEAST_IMPACT: f64 = 1e-3;
/// The points at which a force is summed along an impact.
pub const IMPACT_SAMPLES: u32 = 4;
/// Each shortens the way so many times, which finds the stiffest impact's depth to a thousandth of its first guess.
pub const IMPACT_TRIES: u32 = 5;
/// A pivot below this share of its diagonal entry is rounding, and stands for a direction that is locked.
pub const LOCKED: f64 = 1e-10;

// What a host tells.

/// A step of fewer seconds than this takes no time.
pub const NO_TIME: f64 = 1e-9;
/// The share of the diagonal by which rounding, in single precision too, may spoil a mobility or a mass matrix.
pub const ROUNDED_MOBILITY: f64 = 1e-4;
/// The most that the soil pose may lag the host's by, in radii. In radians it is a quarter of that.
pub const LONGEST_LAG: f64 = 2.0;

// Rest.

/// In radii a second and in radii: how fast a body may go, and how far it may stray.
#[derive(Clone, Copy)]
pub struct Stillness {
    pub speed: f64,
    pub stray: f64,
}

/// A body that is this still keeps its force, with nothing solved.
pub const FROZEN: Stillness = Stillness { speed: 3e-6, stray: 3e-7 };
/// A machine rests while its bodies are this still. A spring then stands in for the law of each.
pub const RESTING: Stillness = Stillness { speed: 1e-3, stray: 1e-4 };
/// The share of the force that bears a resting body by which that spring may change it.
pub const REST_FORCE: f64 = 1e-3;
