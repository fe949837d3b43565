// The soil as meshes to draw, of which only those that have changed are made again.
#pragma once

#include <map>
#include <set>
#include <talus/field.hpp>

namespace talus::gazebo {

/// By a number that stays with each piece. A null mesh is a piece that has gone.
using Pieces = std::map<uint64_t, std::shared_ptr<const SurfaceMesh>>;

class Surfaces {
public:
    explicit Surfaces(const Field& field) : field_(field), grid_(field.grid()) { touch(grid_); }

    void touch(const talus_rect& rect) {
        // A sample is in the normals of its neighbours, which may be in the next tile.
        const auto first = [](uint32_t start) { return (std::max(start, 2u) - 2) / CELLS; };
        for (uint32_t row = first(rect.y); row * CELLS < std::min(rect.y + rect.height + 1, grid_.height - 1); ++row) {
            for (uint32_t x = first(rect.x); x * CELLS < std::min(rect.x + rect.width + 1, grid_.width - 1); ++x) {
                touched_.insert({x, row});
            }
        }
    }

    Pieces takeChanges() {
        Pieces changed;
        for (const auto& [column, row] : std::exchange(touched_, {})) {
            const uint32_t x = column * CELLS, y = row * CELLS;
            const talus_rect rect{x, y, std::min(CELLS + 1, grid_.width - x), std::min(CELLS + 1, grid_.height - y)};
            changed[1 + column + uint64_t{row} * (grid_.width / CELLS + 1)] = tileOf(rect);
        }
        SurfaceMesh loose = looseSoil();
        const bool hasLoose = !loose.triangles.empty();
        if (hadLoose_) changed[LOOSE] = nullptr;
        if (hasLoose) changed[LOOSE] = std::make_shared<SurfaceMesh>(std::move(loose));
        hadLoose_ = hasLoose;
        return changed;
    }

private:
    /// Along a tile's side.
    static constexpr uint32_t CELLS = 32;
    /// The piece that holds the loads and the soil in flight.
    static constexpr uint64_t LOOSE = 0;

    std::shared_ptr<const SurfaceMesh> tileOf(const talus_rect& rect) const {
        SurfaceMesh mesh = field_.terrainMesh(rect);
        const std::vector<talus_vertex>& at = mesh.vertices;
        const auto isLevel = [&](const talus_vertex& vertex) {
            return vertex.position[2] == at[0].position[2] && vertex.normal[2] == 1;
        };
        if (std::all_of(at.begin(), at.end(), isLevel)) {
            mesh = {{at[0], at[rect.width - 1], at.back(), at[at.size() - rect.width]}, {{0, 1, 2}, {0, 2, 3}}};
        }
        return std::make_shared<SurfaceMesh>(std::move(mesh));
    }

    SurfaceMesh looseSoil() const {
        SurfaceMesh all;
        for (talus_body body : field_.bodies()) {
            if (field_.load(body).steps == 0) continue;
            const SurfaceMesh load = field_.loadMesh(body);
            const uint32_t first = uint32_t(all.vertices.size());
            all.vertices.insert(all.vertices.end(), load.vertices.begin(), load.vertices.end());
            for (const auto& [a, b, c] : load.triangles) all.triangles.push_back({first + a, first + b, first + c});
        }
        for (const talus_parcel& parcel : field_.parcels()) addClod(parcel, all);
        return all;
    }

    /// An octahedron.
    static void addClod(const talus_parcel& parcel, SurfaceMesh& mesh) {
        const uint32_t first = uint32_t(mesh.vertices.size());
        for (int corner = 0; corner < 6; ++corner) {
            talus_vertex& vertex = mesh.vertices.emplace_back();
            vertex.normal[corner / 2] = corner % 2 ? -1 : 1;
            for (int k = 0; k < 3; ++k) vertex.position[k] = parcel.position[k] + parcel.radius * vertex.normal[k];
        }
        for (uint32_t face = 0; face < 8; ++face) {
            const uint32_t x = face & 1, y = face >> 1 & 1, z = face >> 2;
            auto& triangle = mesh.triangles.emplace_back(std::array{first + x, first + 2 + y, first + 4 + z});
            if (x ^ y ^ z) std::swap(triangle[0], triangle[1]);
        }
    }

    const Field& field_;
    talus_rect grid_;
    std::set<std::pair<uint32_t, uint32_t>> touched_;
    /// The first drawing clears what was left from before a reset.
    bool hadLoose_ = true;
};

}  // namespace talus::gazebo
