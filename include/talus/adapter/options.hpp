// What a host chooses when it couples a field to an engine.
#ifndef TALUS_ADAPTER_OPTIONS_HPP
#define TALUS_ADAPTER_OPTIONS_HPP

#include <cmath>

#include "../field.hpp"

namespace talus {

struct CouplingOptions {
    /// Whether to give the engine a heightfield that follows the soil, for the bodies that are not attached.
    bool heightfield = true;
    /// The heightfield has a sample at every one in this many of the field's.
    uint32_t coarsening = 1;
    /// The heightfield's friction, as the engine combines it with a body's.
    double friction = 0.7;
    /// In Bullet, the heightfield's collision groups. The default is Bullet's static group and all that Bullet leaves
    /// to the host, so that a prop stands on it whichever of those it takes for the ground.
    int group = 2 | ~63;
    /// The groups that it collides with. The default is all but the static one.
    int mask = ~2;
    /// In Gazebo, the ground's collide bitmask, whose bits are taken out of the attached links' masks. The default is
    /// one that a collision has unless it names its own.
    uint16_t collideBitmask = 0x80;
};

/// One of the engine's bodies, and how it meets the soil. The body alone converts to this.
template <class Body>
struct Attachment {
    Attachment(Body engineBody) : body(engineBody) { forces.tool_friction = std::nan(""); }

    /// A body that stands on the engine's heightfield, and only catches soil and feels its weight.
    static Attachment carrier(Body engineBody) {
        Attachment made(engineBody);
        made.onlyCarry();
        return made;
    }

    Body body;
    BodyOptions options;
    /// Its `mass` and `inertia` are not used for a dynamic body. Its `tool_friction` starts as NaN, which stands for
    /// the angle of the body's friction in the engine.
    ForceOptions forces;
    /// In the body's own frame. If there are none, they are made from the engine's collision shape.
    std::vector<talus_shape> shapes;

protected:
    void onlyCarry() { options.displaces = forces.cutting = forces.bearing = forces.traction = 0; }
};

}  // namespace talus

#endif
