// Decides which links collide with the ground, by their collide bitmasks.
#ifndef TALUS_GAZEBO_MASKS_HPP
#define TALUS_GAZEBO_MASKS_HPP

#include <sdf/Surface.hh>

#include "entities.hpp"

namespace talus::detail::gazebo {

inline uint16_t maskOf(const sdf::Collision& collision) { return collision.Surface()->Contact()->CollideBitmask(); }

inline void setMask(sdf::Collision& collision, uint16_t mask) {
    sdf::Surface surface = *collision.Surface();
    sdf::Contact contact = *surface.Contact();
    contact.SetCollideBitmask(mask);
    surface.SetContact(contact);
    collision.SetSurface(surface);
    // DART builds a model from its parsed text, which every copy of the collision shares.
    if (const sdf::ElementPtr text = collision.Element()) {
        text->GetElement("surface")->GetElement("contact")->GetElement("collide_bitmask")->Set(unsigned{mask});
    }
}

/// The bits of all of its collisions.
inline uint16_t maskOf(const Entities& world, Entity link) {
    uint16_t mask = 0;
    for (Entity collision : collisionsOf(world, link)) mask |= maskOf(elementOf(world, collision));
    return mask;
}

/// The physics reads a mask only when it first sees the collision.
inline void clearBits(Entities& world, Entity link, uint16_t bits) {
    if (!(maskOf(world, link) & bits)) return;
    if (!isNewLink(world, link)) {
        throw std::invalid_argument(
            "the physics already has the link colliding with the ground: attach it before its first step, or leave "
            "the ground's bits out of its <collide_bitmask>");
    }
    for (Entity collision : collisionsOf(world, link)) {
        sdf::Collision& element = world.Component<components::CollisionElement>(collision)->Data();
        setMask(element, uint16_t(maskOf(element) & ~bits));
    }
}

/// A mask cannot change later, so each collision gets a twin that has only these bits.
inline void restoreBits(Entities& world, Entity link, uint16_t bits) {
    if (maskOf(world, link) & bits) return;
    for (Entity collision : collisionsOf(world, link)) {
        const sdf::Collision& first = elementOf(world, collision);
        sdf::Collision twin;
        twin.SetName(first.Name() + "_on_ground"), twin.SetGeom(*first.Geom()), twin.SetSurface(*first.Surface());
        setMask(twin, bits);
        addCollision(world, link, twin, valueOf<components::Pose>(world, collision));
    }
}

}  // namespace talus::detail::gazebo

#endif
