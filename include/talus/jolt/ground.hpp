// A Jolt heightfield that follows the soil.
#ifndef TALUS_JOLT_GROUND_HPP
#define TALUS_JOLT_GROUND_HPP

#include "convert.hpp"  // First, as Jolt requires.

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

#include "../adapter/height_grid.hpp"

namespace talus::detail::jolt {

/// Jolt's grid is square, is a power of two blocks wide, and has y up. So it is padded with holes, and under a field
/// with z up it is turned to put its x along the field's rows.
class Ground {
public:
    Ground(JPH::PhysicsSystem& system, JPH::ObjectLayer layer, double friction)
        : bodies_(system.GetBodyInterface()), layer_(layer), friction_(float(friction)) {}
    Ground(const Ground&) = delete;
    Ground& operator=(const Ground&) = delete;
    ~Ground() {
        if (id_.IsInvalid()) return;
        bodies_.RemoveBody(id_);
        bodies_.DestroyBody(id_);
    }

    /// Invalid until it is built.
    JPH::BodyID id() const { return id_; }

    /// The shape clamps heights to the range that it was made with, so a new range needs a new shape.
    void build(const HeightGrid& grid) {
        // With any other number of blocks, bodies fall through the pits that `SetHeights` digs.
        for (blocks_ = 2; blocks_ * BLOCK < (std::max)(grid.columns(), grid.rows());) blocks_ *= 2;
        roundings_.assign(size_t{blocks_} * blocks_, 0);
        const uint32_t side = blocks_ * BLOCK;
        const auto spacing = float(grid.spacing());
        JPH::HeightFieldShapeSettings settings(samplesOf(grid, {0, 0, side, side}), JPH::Vec3::sZero(),
                                               {spacing, 1, spacing}, side);
        settings.mBlockSize = BLOCK;
        settings.mMinHeightValue = grid.lowest(), settings.mMaxHeightValue = grid.highest();
        const JPH::Shape::ShapeResult made = settings.Create();
        if (made.HasError())
            throw std::runtime_error(std::string("Jolt refused the heightfield: ") + made.GetError().c_str());
        shape_ = static_cast<JPH::HeightFieldShape*>(made.Get().GetPtr());
        if (!id_.IsInvalid()) return bodies_.SetShape(id_, shape_, false, JPH::EActivation::DontActivate);

        const JPH::Quat turn = isTurned(grid) ? JPH::Quat(0.5f, 0.5f, 0.5f, 0.5f) : JPH::Quat::sIdentity();
        JPH::BodyCreationSettings body(shape_, toPosition(grid.place(0, 0, 0)), turn, JPH::EMotionType::Static, layer_);
        body.mFriction = friction_;
        id_ = bodies_.CreateAndAddBody(body, JPH::EActivation::DontActivate);
        if (id_.IsInvalid()) {
            throw std::runtime_error(
                "Jolt has no room for the heightfield's body: raise inMaxBodies in PhysicsSystem::Init");
        }
    }

    void update(const HeightGrid& grid, talus_rect rect) {
        if (isTurned(grid)) rect = {rect.y, rect.x, rect.height, rect.width};
        Blocks blocks{rect.x / BLOCK, rect.y / BLOCK, (rect.x + rect.width - 1) / BLOCK,
                      (rect.y + rect.height - 1) / BLOCK};
        while (hasWornBorder(blocks)) blocks = blocks.withBorder();
        countRoundings(blocks);
        const talus_rect patch{blocks.left * BLOCK, blocks.first * BLOCK, (blocks.right - blocks.left + 1) * BLOCK,
                               (blocks.last - blocks.first + 1) * BLOCK};
        const JPH::Vec3 center = shape_->GetCenterOfMass();
        shape_->SetHeights(patch.x, patch.y, patch.width, patch.height, samplesOf(grid, patch), patch.width, scratch_);
        // This refreshes the body's bounds, and drops its cached contacts.
        bodies_.NotifyShapeChanged(id_, center, false, JPH::EActivation::DontActivate);
    }

    void wakeIn(const std::array<Vector, 2>& bounds) {
        bodies_.ActivateBodiesInAABox(JPH::AABox(toPosition(bounds[0]), toPosition(bounds[1])), {}, {});
    }

private:
    /// Samples along a block. Jolt keeps 8 bits of each block's range, so the smallest is the most exact.
    static constexpr uint32_t BLOCK = 2;
    /// `SetHeights` rounds the blocks just before a patch again, and the errors add up. After this many times, such a
    /// block is written afresh.
    static constexpr uint8_t MOST_ROUNDINGS = 2;

    /// The ends are included.
    struct Blocks {
        uint32_t left, first, right, last;

        Blocks withBorder() const { return {left - (left > 0), first - (first > 0), right, last}; }
    };

    /// Calls `visit(roundings, isBorder)` for the blocks and their border.
    template <class Visit>
    void visitRoundings(const Blocks& blocks, Visit visit) {
        const Blocks all = blocks.withBorder();
        for (uint32_t y = all.first; y <= all.last; ++y) {
            for (uint32_t x = all.left; x <= all.right; ++x) {
                visit(roundings_[size_t{y} * blocks_ + x], x < blocks.left || y < blocks.first);
            }
        }
    }
    bool hasWornBorder(const Blocks& blocks) {
        bool isWorn = false;
        visitRoundings(blocks, [&](uint8_t count, bool isBorder) { isWorn |= isBorder && count >= MOST_ROUNDINGS; });
        return isWorn;
    }
    void countRoundings(const Blocks& blocks) {
        visitRoundings(blocks, [](uint8_t& count, bool isBorder) { count = uint8_t(isBorder ? count + 1 : 0); });
    }

    static bool isTurned(const HeightGrid& grid) { return grid.up() == 2; }

    /// `rect` is in Jolt's grid.
    const float* samplesOf(const HeightGrid& grid, const talus_rect& rect) {
        talus_rect patch = isTurned(grid) ? talus_rect{rect.y, rect.x, rect.height, rect.width} : rect;
        patch.width = (std::min)(patch.width, grid.columns() - patch.x),
        patch.height = (std::min)(patch.height, grid.rows() - patch.y);
        const std::vector<float> heights = grid.read(patch);
        samples_.assign(size_t{rect.width} * rect.height, JPH::HeightFieldShapeConstants::cNoCollisionValue);
        for (size_t index = 0; index < heights.size(); ++index) {
            const size_t column = index % patch.width, row = index / patch.width;
            if (std::isnan(heights[index])) continue;
            samples_[isTurned(grid) ? column * rect.width + row : row * rect.width + column] = heights[index];
        }
        return samples_.data();
    }

    JPH::BodyInterface& bodies_;
    JPH::ObjectLayer layer_;
    float friction_;
    JPH::BodyID id_;
    JPH::Ref<JPH::HeightFieldShape> shape_;
    JPH::TempAllocatorMalloc scratch_;
    std::vector<float> samples_;
    /// Along a side.
    uint32_t blocks_ = 0;
    std::vector<uint8_t> roundings_;
};

}  // namespace talus::detail::jolt

#endif
