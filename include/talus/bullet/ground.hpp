// A Bullet heightfield that follows the soil.
#ifndef TALUS_BULLET_GROUND_HPP
#define TALUS_BULLET_GROUND_HPP

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include "../adapter/height_grid.hpp"
#include "../adapter/options.hpp"
#include "multibody.hpp"

namespace talus::detail::bullet {

class Ground {
public:
    Ground(btDiscreteDynamicsWorld& world, const CouplingOptions& options)
        : world_(world), group_(options.group), mask_(options.mask) {
        body_->setFriction(btScalar(options.friction));
    }
    ~Ground() {
        if (shape_) world_.removeRigidBody(body_.get());
    }

    /// Null until it is built.
    btRigidBody* body() const { return shape_ ? body_.get() : nullptr; }

    void letThrough(const btCollisionObject* body, bool passes) {
        body_->setIgnoreCollisionCheck(body, passes);
        // The contacts of a pair outlive its filter.
        if (shape_ && passes) forgetContactsWith(body->getBroadphaseHandle());
    }

    /// The shape's range is fixed, and bodies drop through heights outside it, so a new range needs a new shape.
    void build(const HeightGrid& grid) {
        heights_.resize(size_t{grid.columns()} * grid.rows());
        update(grid, grid.whole());
        auto shape = std::make_unique<btHeightfieldTerrainShape>(int(grid.columns()), int(grid.rows()), heights_.data(),
                                                                 grid.lowest(), grid.highest(), grid.up(), false);
        Vector scale{grid.spacing(), grid.spacing(), grid.spacing()};
        scale[grid.up()] = 1;
        shape->setLocalScaling(toEngine(scale.data()));
        const Vector middle =
            grid.place((grid.columns() - 1) / 2.0, (grid.rows() - 1) / 2.0, (grid.lowest() + grid.highest()) / 2);
        body_->setCollisionShape(shape.get());
        body_->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), toEngine(middle.data())));
        if (shape_) {
            world_.getPairCache()->cleanProxyFromPairs(body_->getBroadphaseHandle(), world_.getDispatcher());
            world_.updateSingleAabb(body_.get());
        } else {
            world_.addRigidBody(body_.get(), group_, mask_);
        }
        shape_ = std::move(shape);
    }

    /// Bullet has no holes, so no data is the bottom of the range.
    void update(const HeightGrid& grid, const talus_rect& rect) {
        const std::vector<float> patch = grid.read(rect);
        auto next = patch.begin();
        for (uint32_t row = rect.y; row < rect.y + rect.height; ++row) {
            for (uint32_t column = rect.x; column < rect.x + rect.width; ++column) {
                const float height = *next++;
                heights_[size_t{row} * grid.columns() + column] = std::isnan(height) ? grid.lowest() : height;
            }
        }
    }

    /// A body that is only woken goes on resting on the contacts that it had.
    void wakeIn(const std::array<Vector, 2>& bounds) {
        struct Near : btBroadphaseAabbCallback {
            bool process(const btBroadphaseProxy* proxy) override { return found.push_back(proxy), true; }
            std::vector<const btBroadphaseProxy*> found;
        } nearby;
        world_.getBroadphase()->aabbTest(toEngine(bounds[0].data()), toEngine(bounds[1].data()), nearby);
        for (const btBroadphaseProxy* proxy : nearby.found) {
            auto* object = static_cast<btCollisionObject*>(proxy->m_clientObject);
            if (object->isStaticOrKinematicObject()) continue;
            wake(*object);
            forgetContactsWith(proxy);
        }
    }

    /// The boxes round the bodies that it holds up.
    std::vector<talus_prop> props() const {
        std::vector<talus_prop> found;
        for (int index = 0; index < world_.getNumCollisionObjects(); ++index) {
            const btCollisionObject& object = *world_.getCollisionObjectArray()[index];
            const btBroadphaseProxy& proxy = *object.getBroadphaseHandle();
            const bool isHeld = (proxy.m_collisionFilterGroup & mask_) && (proxy.m_collisionFilterMask & group_) &&
                                object.hasContactResponse() && body_->checkCollideWith(&object);
            if (object.isStaticOrKinematicObject() || !isHeld) continue;
            btVector3 least, most;
            object.getCollisionShape()->getAabb(object.getWorldTransform(), least, most);
            talus_prop prop;
            put(prop.min, least), put(prop.max, most);
            if (isBox(prop)) found.push_back(prop);
        }
        return found;
    }

private:
    void forgetContactsWith(const btBroadphaseProxy* proxy) {
        btOverlappingPairCache& pairs = *world_.getPairCache();
        // Bullet only reads the proxies.
        btBroadphasePair* pair = pairs.findPair(body_->getBroadphaseHandle(), const_cast<btBroadphaseProxy*>(proxy));
        if (pair) pairs.cleanOverlappingPair(*pair, world_.getDispatcher());
    }

    btDiscreteDynamicsWorld& world_;
    int group_, mask_;
    std::vector<float> heights_;
    std::unique_ptr<btHeightfieldTerrainShape> shape_;
    std::unique_ptr<btRigidBody> body_ = std::make_unique<btRigidBody>(btScalar(0), nullptr, nullptr);
};

}  // namespace talus::detail::bullet

#endif
