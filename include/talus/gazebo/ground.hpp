// Static models that follow the soil, for the links that are not attached.
#ifndef TALUS_GAZEBO_GROUND_HPP
#define TALUS_GAZEBO_GROUND_HPP

#include <atomic>
#include <map>

#include "../adapter/height_grid.hpp"
#include "masks.hpp"
#include "shapes.hpp"

namespace talus::detail::gazebo {

/// Gazebo cannot edit a shape, and a new one is dear. So the ground is in tiles, each a mesh, which are laid only near
/// props and replaced only when they have changed there.
class Ground {
public:
    Ground(Entities& world, uint16_t mask) : world_(world), mask_(mask) {}
    Ground(const Ground&) = delete;
    ~Ground() {
        for (const auto& [key, tile] : tiles_) gz::common::MeshManager::Instance()->RemoveMesh(tile.name);
    }

    void build(const HeightGrid& grid) {
        columns_ = grid.columns(), rows_ = grid.rows(), spacing_ = grid.spacing();
        origin_ = toEngine(grid.place(0, 0, 0).data());
        heights_ = grid.read(grid.whole());
    }

    void update(const HeightGrid& grid, const talus_rect& rect) {
        const std::vector<float> patch = grid.read(rect);
        for (size_t row = 0; row < rect.height; ++row) {
            std::copy_n(&patch[row * rect.width], rect.width, &heights_[(rect.y + row) * columns_ + rect.x]);
        }
    }

    /// Makes the ground true in and near each box, and takes up the tiles that have long been far from all.
    void layUnder(const std::vector<talus_prop>& boxes) {
        for (auto& [key, tile] : tiles_) ++tile.idleCalls;
        for (const talus_prop& box : boxes) layUnder(box);
        for (auto tile = tiles_.begin(); tile != tiles_.end();) {
            tile = tile->second.idleCalls > MOST_IDLE_CALLS ? (remove(tile->second), tiles_.erase(tile)) : ++tile;
        }
    }

    void layUnder(const talus_prop& box) {
        if (heights_.empty()) return;
        const auto [left, right] = samplesOver(box, 0, columns_);
        const auto [front, back] = samplesOver(box, 1, rows_);
        if (left >= right || front >= back) return;
        for (uint32_t y = front / CELLS * CELLS; y < back; y += CELLS) {
            for (uint32_t x = left / CELLS * CELLS; x < right; x += CELLS) {
                Tile& tile = tiles_[{x, y}];
                tile.idleCalls = 0;
                bool isTrue = !tile.heights.empty();
                const uint32_t lastRow = (std::min)(y + CELLS, back), lastColumn = (std::min)(x + CELLS, right);
                for (uint32_t row = (std::max)(y, front); row <= lastRow; ++row) {
                    for (uint32_t column = (std::max)(x, left); isTrue && column <= lastColumn; ++column) {
                        const float laid = tile.heights[(row - y) * (CELLS + 1) + column - x], now = at(column, row);
                        isTrue = laid == now || (std::isnan(laid) && std::isnan(now));
                    }
                }
                if (!isTrue) remove(tile), lay(tile, x, y);
            }
        }
    }

    void removeTiles() {
        for (auto& [key, tile] : tiles_) remove(tile);
        tiles_.clear();
    }

private:
    /// Along a tile's side.
    static constexpr uint32_t CELLS = 16;
    static constexpr int MOST_IDLE_CALLS = 1000;
    /// In metres. It is further than a prop moves in a step.
    static constexpr double MARGIN = 0.1;

    struct Tile {
        /// Of its model and its mesh.
        std::string name;
        Entity model = kNullEntity;
        std::vector<float> heights;
        int idleCalls = 0;
    };

    float at(uint32_t column, uint32_t row) const {
        return column < columns_ && row < rows_ ? heights_[size_t{row} * columns_ + column] : NAN;
    }

    /// The first and the last along an axis.
    std::pair<uint32_t, uint32_t> samplesOver(const talus_prop& box, size_t axis, uint32_t count) const {
        const auto held = [&](double sample) { return uint32_t(std::clamp(sample, 0.0, count - 1.0)); };
        return {held(std::floor((box.min[axis] - MARGIN - origin_[axis]) / spacing_)),
                held(std::ceil((box.max[axis] + MARGIN - origin_[axis]) / spacing_))};
    }

    /// No data is a hole.
    gz::common::SubMesh surfaceOf(const std::vector<float>& heights) const {
        gz::common::SubMesh surface;
        const auto addSquare = [&](uint32_t column, uint32_t row, uint32_t side) {
            const uint32_t a = row * (CELLS + 1) + column, b = a + side, c = a + side * (CELLS + 1), d = c + side;
            for (const auto& triangle : {std::array{a, b, d}, {a, d, c}}) {
                if (std::isnan(heights[triangle[0]] + heights[triangle[1]] + heights[triangle[2]])) continue;
                for (uint32_t corner : triangle) {
                    surface.AddIndex(surface.VertexCount());
                    const uint32_t x = corner % (CELLS + 1), y = corner / (CELLS + 1);
                    surface.AddVertex(x * spacing_, y * spacing_, heights[corner]);
                    // DART refuses a mesh with no normals, though it does not use them.
                    surface.AddNormal(Vector3d::UnitZ);
                }
            }
        };
        // Each triangle that is touched makes contacts, and they cost the most.
        if (std::all_of(heights.begin(), heights.end(), [&](float height) { return height == heights[0]; })) {
            addSquare(0, 0, CELLS);
        } else {
            for (uint32_t cell = 0; cell < CELLS * CELLS; ++cell) addSquare(cell % CELLS, cell / CELLS, 1);
        }
        return surface;
    }

    void lay(Tile& tile, uint32_t x, uint32_t y) {
        tile.heights.clear();
        for (uint32_t row = y; row <= y + CELLS; ++row) {
            for (uint32_t column = x; column <= x + CELLS; ++column) tile.heights.push_back(at(column, row));
        }
        const gz::common::SubMesh surface = surfaceOf(tile.heights);
        if (surface.IndexCount() == 0) return;
        // The meshes of every world in the process share one list of names.
        static std::atomic<uint64_t> count{0};
        tile.name = "talus_ground_" + std::to_string(count++);
        auto mesh = std::make_unique<gz::common::Mesh>();
        mesh->SetName(tile.name), mesh->AddSubMesh(surface);
        gz::common::MeshManager::Instance()->AddMesh(mesh.release());

        sdf::Mesh shape;
        shape.SetUri("name://" + tile.name);
        sdf::Geometry geometry;
        geometry.SetType(sdf::GeometryType::MESH), geometry.SetMeshShape(shape);
        sdf::Collision collision;
        collision.SetName("ground"), collision.SetGeom(geometry), setMask(collision, mask_);
        const Pose3d corner(origin_ + spacing_ * Vector3d(x, y, 0), gz::math::Quaterniond::Identity);
        const Entity link = addBody(world_, tile.name, corner, true);
        addCollision(world_, link, collision, {});
        tile.model = parentOf(world_, link);
    }

    void remove(Tile& tile) {
        const Entity model = std::exchange(tile.model, kNullEntity);
        if (model == kNullEntity) return;
        // The physics has to skip a tile that it has not yet seen, since its mesh will be gone.
        for (Entity part : world_.Descendants(model)) world_.RemoveComponent<components::CollisionElement>(part);
        if (world_.HasEntity(model)) world_.RequestRemoveEntity(model);
        gz::common::MeshManager::Instance()->RemoveMesh(tile.name);
    }

    Entities& world_;
    uint16_t mask_;
    uint32_t columns_ = 0, rows_ = 0;
    double spacing_ = 0;
    Vector3d origin_;
    std::vector<float> heights_;
    /// By their first column and row.
    std::map<std::pair<uint32_t, uint32_t>, Tile> tiles_;
};

}  // namespace talus::detail::gazebo

#endif
