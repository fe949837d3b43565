// Soil for Jolt Physics.
#ifndef TALUS_JOLT_SOIL_HPP
#define TALUS_JOLT_SOIL_HPP

#include "jolt/convert.hpp"  // First, as Jolt requires.

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

#include "adapter/joints.hpp"
#include "adapter/soil_adapter.hpp"
#include "jolt/ground.hpp"
#include "jolt/ground_filter.hpp"
#include "jolt/links.hpp"
#include "jolt/shapes.hpp"
#include "jolt/start.hpp"

namespace talus {
namespace detail::jolt {

/// What `SoilAdapter` needs of Jolt.
class Engine {
public:
    using Body = JPH::BodyID;
    using AnyBody = Body;
    using Attached = Attachment<Body>;

    Engine(const CouplingOptions& options, JPH::PhysicsSystem& system, JPH::ObjectLayer groundLayer)
        : system_(system), ground_(system, groundLayer, options.friction), start_(system) {}

    Vector gravity() const { return vectorOf(system_.GetGravity()); }
    static Body bodyOf(const Attached& given) { return given.body; }

    void checkIsInWorld(Body id) const {
        const JPH::Body* body = id.IsInvalid() ? nullptr : system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (!body || !body->IsInBroadPhase()) {
            throw std::invalid_argument(
                "the body is not in the world: call AddBody before attaching it, and `detach` "
                "before removing it");
        }
        if (!body->IsRigidBody()) throw std::invalid_argument("the body is soft: attach only rigid bodies");
    }

    bool hasFloorBetween(Body id, const Vector& above, const Vector& below) const {
        const JPH::Body& body = at(id);
        const JPH::ObjectLayer layer = body.GetObjectLayer();
        JPH::RayCastSettings settings;
        settings.mTreatConvexAsSolid = false;
        JPH::AllHitCollisionCollector<JPH::CastRayCollector> hits;
        const JPH::RRayCast ray(toPosition(above), JPH::Vec3(toPosition(below) - toPosition(above)));
        system_.GetNarrowPhaseQuery().CastRay(ray, settings, hits, system_.GetDefaultBroadPhaseLayerFilter(layer),
                                              system_.GetDefaultLayerFilter(layer));
        return !body.IsSensor() &&
               std::any_of(hits.mHits.begin(), hits.mHits.end(), [&](const JPH::RayCastResult& hit) {
                   const JPH::Body& other = at(hit.mBodyID);
                   return hit.mBodyID != ground_.id() && other.IsStatic() && !other.IsSensor() &&
                          body.GetCollisionGroup().CanCollide(other.GetCollisionGroup());
               });
    }

    void gatherShapes(Body id, ShapeList& list) const { jolt::gatherShapes(*at(id).GetShape(), list); }
    Vector centerOfMassIn(Body id) const { return vectorOf(at(id).GetShape()->GetCenterOfMass()); }
    talus_pose poseOf(Body id) const { return jolt::poseOf(at(id)); }
    double frictionOf(Body id) const { return at(id).GetFriction(); }
    bool isDynamic(Body id) const { return at(id).IsDynamic(); }

    /// Gives the link that each of the attached bodies is.
    std::vector<uint32_t> describe(const std::vector<Body>& attached, double, Machines& machines) {
        links_ = {};
        std::vector<uint32_t> links;
        for (Body id : attached) links.push_back(links_.add(&at(id)));
        std::vector<const JPH::TwoBodyConstraint*> joints;
        std::vector<std::pair<const JPH::Body*, const JPH::Body*>> ends;
        for (const JPH::Ref<JPH::Constraint>& it : system_.GetConstraints()) {
            if (!it->GetEnabled() || it->GetType() != JPH::EConstraintType::TwoBodyConstraint) continue;
            joints.push_back(static_cast<const JPH::TwoBodyConstraint*>(it.GetPtr()));
            ends.emplace_back(joints.back()->GetBody1(), joints.back()->GetBody2());
        }
        for (size_t index : links_.addJoined(ends, [](const JPH::Body* body) { return body->IsDynamic(); })) {
            JointWriter(*joints[index], {links_.add(ends[index].first), links_.add(ends[index].second)}, machines)
                .write();
        }
        for (const JPH::Body* body : links_.bodies()) machines.links.push_back(linkOf(*body, system_.GetGravity()));
        return links;
    }

    /// A sleeper would feel neither the soil nor its loss.
    void push(Body id, const talus_wrench& wrench) {
        if (id.IsInvalid() || !isDynamic(id)) return;
        system_.GetBodyInterface().AddForceAndTorque(id, toEngine(wrench.force), toEngine(wrench.torque));
        at(id).ResetSleepTimer();
    }
    void pushLinks(const std::vector<talus_wrench>& wrenches) {
        for (size_t link = 0; link < wrenches.size(); ++link) push(links_.bodies()[link]->GetID(), wrenches[link]);
    }
    void step(double dt, JPH::TempAllocator& scratch, JPH::JobSystem& jobs) {
        const GroundFilter filter(system_, ground_.id(), passing_);
        if (system_.Update(float(dt), 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error(
                "Jolt took the step but dropped contacts: raise inMaxBodyPairs and "
                "inMaxContactConstraints in PhysicsSystem::Init");
        }
    }

    JPH::BodyID ground() const { return ground_.id(); }
    void letThroughGround(Body id, bool passes) {
        passes ? void(passing_.insert(id)) : void(passing_.erase(id));
        // A pair that has not moved reuses its contacts, and asks no filter.
        system_.GetBodyInterface().InvalidateContactCache(id);
    }
    std::vector<talus_prop> props() const {
        JPH::BodyIDVector all;
        system_.GetBodies(all);
        std::vector<talus_prop> found;
        for (Body id : all) {
            const JPH::Body& body = at(id);
            if (!body.IsDynamic() || !body.IsInBroadPhase() || body.IsSensor() || passing_.count(id)) continue;
            talus_prop prop;
            put(prop.min, body.GetWorldSpaceBounds().mMin), put(prop.max, body.GetWorldSpaceBounds().mMax);
            if (isBox(prop)) found.push_back(prop);
        }
        return found;
    }
    void buildGround(const HeightGrid& grid) { ground_.build(grid); }
    void updateGround(const HeightGrid& grid, const talus_rect& rect) { ground_.update(grid, rect); }
    void wakeIn(const std::array<Vector, 2>& bounds) { ground_.wakeIn(bounds); }

    void save() { start_.save(); }
    void checkCanRestore() const { start_.checkCanRestore(); }
    void restore() { start_.restore(); }

private:
    JPH::Body& at(Body id) const { return *system_.GetBodyLockInterfaceNoLock().TryGetBody(id); }

    JPH::PhysicsSystem& system_;
    Ground ground_;
    Start start_;
    std::set<JPH::BodyID> passing_;
    /// Of the last step.
    LinkList<const JPH::Body*> links_;
};

}  // namespace detail::jolt

/// Couples rigid bodies of a Jolt system to a field, and gives the rest of the system a heightfield that follows it.
class JoltSoil : public SoilAdapter<detail::jolt::Engine> {
public:
    /// `groundLayer` is your object layer for static bodies, which the heightfield joins.
    JoltSoil(JPH::PhysicsSystem& system, JPH::ObjectLayer groundLayer, Field& field,
             const std::vector<Attached>& bodies, const CouplingOptions& options = {})
        : SoilAdapter(field, bodies, options, system, groundLayer) {}

    /// Call it in place of `PhysicsSystem::Update`, after adding your own forces.
    talus_report step(double dt, JPH::TempAllocator& scratch, JPH::JobSystem& jobs) {
        return stepBoth(dt, scratch, jobs);
    }

    /// The heightfield's body, or an invalid id if there is none.
    JPH::BodyID ground() const { return engine().ground(); }
};

}  // namespace talus

#endif
