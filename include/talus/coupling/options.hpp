// What a host chooses when it couples a field to Bullet or Jolt.
#ifndef TALUS_COUPLING_OPTIONS_HPP
#define TALUS_COUPLING_OPTIONS_HPP

#include "../field.hpp"

namespace talus {

struct CouplingOptions {
    /// Whether to give the engine a heightfield that follows the soil, for the bodies that are not attached.
    bool heightfield = true;
    /// The heightfield has a sample at every one in this many of the field's.
    uint32_t coarsening = 1;
    /// The heightfield's friction, as the engine combines it with a body's.
    double friction = 0.7;
};

/// One of the engine's bodies, and how it meets the soil. The body alone converts to this.
template <class Body>
struct Attachment {
    Attachment(Body engineBody) : body(engineBody) {}

    /// A body that stands on the engine's heightfield, and only catches soil and feels its weight.
    static Attachment carrier(Body engineBody) {
        Attachment made(engineBody);
        made.options.displaces = made.forces.cutting = made.forces.bearing = made.forces.traction = 0;
        return made;
    }

    Body body;
    BodyOptions options;
    /// Its `mass` and `inertia` are not used for a dynamic body.
    ForceOptions forces;
    /// In the body's own frame. If there are none, they are made from the engine's collision shape.
    std::vector<talus_shape> shapes;
};

}  // namespace talus

#endif
