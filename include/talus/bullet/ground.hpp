// A Bullet heightfield that follows the soil.
#ifndef TALUS_BULLET_GROUND_HPP
#define TALUS_BULLET_GROUND_HPP

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include "../coupling/height_grid.hpp"
#include "convert.hpp"

namespace talus::detail::bullet {

class Ground {
public:
    Ground(btDiscreteDynamicsWorld& world, double friction) : world_(world) { body_->setFriction(btScalar(friction)); }
    ~Ground() {
        if (shape_) world_.removeRigidBody(body_.get());
    }

    /// Null until it is built.
    btRigidBody* body() const { return shape_ ? body_.get() : nullptr; }

    void letThrough(const btRigidBody* body, bool passes) {
        body_->setIgnoreCollisionCheck(body, passes);
        // The contacts of a pair outlive its filter.
        if (shape_ && passes) forgetContactsWith(body->getBroadphaseProxy());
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
            world_.addRigidBody(body_.get());
        }
        shape_ = std::move(shape);
    }

    /// Bullet has no holes, so no data is the bottom of the range.
    void update(const HeightGrid& grid, const talus_rect& rect) {
        for (uint32_t row = rect.y; row < rect.y + rect.height; ++row) {
            for (uint32_t column = rect.x; column < rect.x + rect.width; ++column) {
                const float height = grid.at(column, row);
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
            const auto* object = static_cast<const btCollisionObject*>(proxy->m_clientObject);
            if (object->isStaticOrKinematicObject()) continue;
            object->activate();
            forgetContactsWith(proxy);
        }
    }

private:
    void forgetContactsWith(const btBroadphaseProxy* proxy) {
        btOverlappingPairCache& pairs = *world_.getPairCache();
        // Bullet only reads the proxies.
        btBroadphasePair* pair = pairs.findPair(body_->getBroadphaseHandle(), const_cast<btBroadphaseProxy*>(proxy));
        if (pair) pairs.cleanOverlappingPair(*pair, world_.getDispatcher());
    }

    btDiscreteDynamicsWorld& world_;
    std::vector<float> heights_;
    std::unique_ptr<btHeightfieldTerrainShape> shape_;
    std::unique_ptr<btRigidBody> body_ = std::make_unique<btRigidBody>(btScalar(0), nullptr, nullptr);
};

}  // namespace talus::detail::bullet

#endif
