// Loads and terrain as meshes, through the C calls and their wrapper.
#include <talus.hpp>

#include "check.hpp"

namespace {

struct Tray {
    talus::Field field{talus::FieldOptions(41, 31, 0.05)};
    talus_body body = field.addBody({talus::shape::box({0.4, 0.4, 0.05})}, talus::pose({1, 0.75, 1}));

    void heap(double volume) {
        field.pour({1, 0.75, 2}, volume);
        field.settle();
    }
};

double volumeOf(const talus::SurfaceMesh& mesh) {
    double sum = 0;
    for (const auto& triangle : mesh.triangles) {
        const auto corner = [&](int index) { return mesh.vertices.at(triangle[index]).position; };
        const double *a = corner(0), *b = corner(1), *c = corner(2);
        for (int i = 0; i < 3; ++i) sum += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
    }
    return sum / 6;
}

}  // namespace

TEST(a_mesh_follows_its_load_in_the_memory_of_the_last) {
    Tray tray;
    talus::SurfaceMesh mesh = tray.field.loadMesh(tray.body);
    CHECK(mesh.vertices.empty() && mesh.triangles.empty());
    for (int pours = 1; pours <= 3; ++pours) {
        tray.heap(0.005);
        mesh = tray.field.loadMesh(tray.body, std::move(mesh));
        CHECK_NEAR(volumeOf(mesh) / (0.005 * pours), 1, 0.01);
    }
    const talus_vertex* memory = mesh.vertices.data();
    mesh = tray.field.terrainMesh({3, 4, 3, 2}, std::move(mesh));
    CHECK(mesh.vertices.size() == 6 && mesh.triangles.size() == 4 && mesh.vertices.data() == memory);
    CHECK_NEAR(mesh.vertices[5].position[1], 0.25, 1e-12);
}

TEST(short_arrays_get_what_fits_and_the_full_counts) {
    Tray tray;
    talus_vertex vertices[3] = {};
    uint32_t triangles[6] = {7, 7, 7, 7, 7, 7};
    size_t vertexCount = 0, triangleCount = 0;
    CHECK_OK(talus_field_get_terrain_mesh(tray.field.get(), nullptr, vertices, 2, &vertexCount, triangles, 1, &triangleCount));
    CHECK(vertexCount == 41 * 31 && triangleCount == 2 * 40 * 30);
    CHECK(vertices[1].normal[2] == 1 && vertices[2].normal[2] == 0 && triangles[2] == 42 && triangles[3] == 7);
}

TEST(a_refused_call_writes_nothing) {
    Tray tray;
    tray.heap(0.005);
    const talus_field* field = tray.field.get();
    size_t count = 7, other = 7;
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "triangles",
                  talus_field_get_load_mesh(field, tray.body, nullptr, 0, &count, nullptr, 1, &other));
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "triangle_count",
                  talus_field_get_load_mesh(field, tray.body, nullptr, 0, &count, nullptr, 0, nullptr));
    CHECK(talus_field_get_load_mesh(field, 0, nullptr, 0, &count, nullptr, 0, &other) == TALUS_ERROR_STALE_BODY);
    CHECK(count == 7 && other == 7);
    CHECK_THROWS(std::invalid_argument, tray.field.terrainMesh({40, 0, 2, 2}));
}
