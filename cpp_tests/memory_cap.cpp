// Refused allocations. Each call is tried under a cap that is raised until the call fits.
#include <talus.hpp>

#include "check.hpp"

#ifdef __linux__
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <utility>
#endif

namespace {

template <class Call>
talus_status capped([[maybe_unused]] size_t headroom, Call call) {
#ifdef __linux__
    // Memory that has been freed must go back to the system, or it would be headroom too.
    mallopt(M_MMAP_THRESHOLD, 4096);
    malloc_trim(0);
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit usual;
    CHECK(pages > 0 && getrlimit(RLIMIT_AS, &usual) == 0);
    rlimit cap{pages * size_t(getpagesize()), usual.rlim_max};
    CHECK(setrlimit(RLIMIT_AS, &cap) == 0);
    // What lies under a live block cannot go back, so it is filled with a list of blocks.
    void* ballast = nullptr;
    while (void* block = std::malloc(2048)) *static_cast<void**>(block) = std::exchange(ballast, block);
    cap.rlim_cur += headroom;
    CHECK(setrlimit(RLIMIT_AS, &cap) == 0);
    const talus_status status = call();
    CHECK(setrlimit(RLIMIT_AS, &usual) == 0);
    while (ballast) std::free(std::exchange(ballast, *static_cast<void**>(ballast)));
    return status;
#else
    return call();
#endif
}

// `afterRefusal` checks what the refused call left behind.
template <class Call, class Check>
void untilItFits(Call call, Check afterRefusal) {
    int refusals = 0;
    talus_status status;
    for (size_t headroom = 256 << 10; (status = capped(headroom, call)) == TALUS_ERROR_OUT_OF_MEMORY;
         headroom += headroom / 4) {
        ++refusals;
        CHECK(std::strstr(talus_last_error(), "out of memory") != nullptr);
        afterRefusal();
    }
    CHECK_OK(status);
#ifdef __linux__
    // Other systems do not enforce the cap.
    CHECK(refusals > 0);
#endif
}

const talus::FieldOptions options(1024, 1024, 0.05);

// Level ground would take no memory, so every row is these ridges, which are 1 m high on average.
const std::vector<double> ridge = [] {
    std::vector<double> row(1024, 0.5);
    for (size_t x = 0; x < row.size(); x += 2) row[x] = 1.5;
    return row;
}();
const talus_array ridges = talus::array(ridge.data(), 0);

// Steps until the call fits, and checks each time that no soil was made or lost.
void stepUntilItFits(talus::Field& field) {
    const int64_t mass = field.totals().mass;
    const auto isWhole = [&] { CHECK(field.totals().mass == mass); };
    untilItFits([&] { return talus_field_step(field.get(), 0.01, nullptr); }, isWhole);
    isWhole();
}

}  // namespace

TEST(a_refused_field_is_not_made) {
    talus_field* field = nullptr;
    untilItFits([&] { return talus_field_create(&options, &ridges, &field); }, [&] { CHECK(!field); });
    talus_field_destroy(field);
}

TEST(a_refused_write_changes_nothing) {
    talus::Field field(options);
    untilItFits([&] { return talus_field_write_heights(field.get(), nullptr, &ridges, TALUS_WRITE_EDIT); },
                [&] { CHECK(field.totals().steps == 0); });
    CHECK(field.totals().steps == 1024 * 1024 * 1000);
}

TEST(a_refused_stratum_changes_nothing) {
    talus::FieldOptions bank = options;
    bank.bank = 1, bank.base_height = 2;
    talus::Field field(bank, {talus::material(TALUS_PRESET_LOAM), talus::material(TALUS_PRESET_GRAVEL)});
    const std::vector<int64_t> before = field.masses();
    untilItFits([&] { return talus_field_write_stratum(field.get(), nullptr, 1, &ridges); },
                [&] { CHECK(field.masses() == before); });
    CHECK(field.masses()[1] == int64_t{1900} * 1024 * 1024 * 1000);
}

TEST(a_refused_terrain_mesh_gives_no_counts) {
    const talus::Field field(options);
    size_t vertices = 0, triangles = 0;
    untilItFits(
        [&] { return talus_field_get_terrain_mesh(field.get(), nullptr, nullptr, 0, &vertices, nullptr, 0, &triangles); },
        [&] { CHECK(vertices == 0 && triangles == 0); });
    CHECK(vertices == 1024 * 1024);
}

TEST(a_refused_clone_is_not_made) {
    const talus::Field field(options, ridges);
    talus_field* clone = nullptr;
    untilItFits([&] { return talus_field_clone(field.get(), &clone); }, [&] { CHECK(!clone); });
    talus_field_destroy(clone);
}

TEST(one_value_for_a_huge_grid_takes_under_16_mb) {
    const talus_material materials[]{talus::material(TALUS_PRESET_LOAM), talus::material(TALUS_PRESET_GRAVEL)};
    talus::FieldOptions huge(40001, 40001, 0.05);
    huge.bank = 1, huge.materials = materials, huge.material_count = 2;
    const double levels[]{1, 2, -5};
    const auto everywhere = [&](int index) { return talus_array{&levels[index], 0, 0, TALUS_F64, 0}; };
    const talus_array first = everywhere(0), raised = everywhere(1), bedrock = everywhere(2);
    const talus_rect hole{5, 5, 2, 2};
    talus_field* field = nullptr;
    CHECK_OK(capped(16 << 20, [&] {
        CHECK_OK(talus_field_create(&huge, &first, &field));
        CHECK_OK(talus_field_write_heights(field, nullptr, &raised, TALUS_WRITE_SURVEY));
        CHECK_OK(talus_field_write_heights(field, &hole, &first, TALUS_WRITE_EDIT));
        CHECK_OK(talus_field_write_bedrock(field, nullptr, &bedrock));
        CHECK_OK(talus_field_fill_materials(field, nullptr, 1));
        CHECK_OK(talus_field_write_stratum(field, nullptr, 0, &first));
        return talus_field_step(field, 0.01, nullptr);
    }));
    talus_strata corner{};
    corner.struct_size = sizeof corner;
    CHECK_OK(talus_field_get_strata(field, 40000, 40000, &corner));
    CHECK(corner.height == 2 && corner.bedrock == -5 && corner.bank_material == 1);
    talus_field_destroy(field);
}

TEST(an_avalanche_that_runs_out_of_memory_loses_no_soil) {
    talus::FieldOptions runny = options;
    runny.repose_angle = 0, runny.max_iterations = 4;
    talus::Field field(runny);
    // Spikes at the tiles' corners spill into tiles that do not exist yet.
    for (int y = 0; y < 1024; y += 128)
        for (int x = 0; x < 1024; x += 128) field.pour({0.05 * x, 0.05 * y, 0}, 0.01);
    stepUntilItFits(field);
}

TEST(a_sweep_that_runs_out_of_memory_loses_no_soil) {
    talus::Field field(options);
    const talus_body blade = field.addBody({talus::shape::box({0.1, 20, 0.5})}, talus::pose({2, 25, 0.48}));
    field.step();
    field.setPose(blade, talus::pose({12, 25, 0.48}));
    stepUntilItFits(field);
}

TEST(tilting_a_towering_load_takes_no_more_memory_than_its_body) {
    talus::Field field(options);
    const talus_body tray = field.addBody({talus::shape::box({0.5, 0.5, 0.05})}, talus::pose({25, 25, 0.07}));
    field.step();
    field.pour({25, 25, 1}, 100);
    talus_pose tilted = talus::pose({25, 25, 0.07});
    tilted.rotation.x = tilted.rotation.y = 0.1, tilted.rotation.w = std::sqrt(0.98);
    field.setPose(tray, tilted);
    CHECK_OK(capped(32 << 20, [&] { return talus_field_step(field.get(), 0.01, nullptr); }));
}

TEST(a_refused_mesh_adds_no_body) {
    constexpr uint32_t side = 300;
    std::vector<float> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t k = 0; k < side * side; ++k) {
        vertices.insert(vertices.end(), {0.05f * float(k % side), 0.05f * float(k / side), 0.1f * float(k % 3)});
        if (k % side && k >= side) indices.insert(indices.end(), {k, k - 1, k - side, k - 1, k - side, k - side - 1});
    }
    const talus_shape mesh = talus::shape::mesh(vertices.data(), side * side, indices.data(), indices.size() / 3);
    const talus_pose pose = talus::pose({10, 10, -0.05});
    talus::Field field(options);
    talus_body body;
    untilItFits([&] { return talus_field_add_body(field.get(), &mesh, 1, &pose, nullptr, &body); },
                [&] { CHECK(field.bodies().empty()); });
    stepUntilItFits(field);

    const std::vector<uint8_t> bytes = field.save();
    talus_field* restored = nullptr;
    untilItFits([&] { return talus_field_restore(bytes.data(), bytes.size(), 0, &restored); }, [&] { CHECK(!restored); });
    talus_field_destroy(restored);
}

TEST(a_refused_snapshot_leaves_the_field_as_it_was) {
    std::vector<float> rough(1024 * 1024);
    for (size_t k = 0; k < rough.size(); ++k) rough[k] = float(k * k % 101);
    const talus::Field field(options, talus::array(rough.data(), 1024));
    const std::vector<uint8_t> bytes = field.save();
    size_t size = 0;
    untilItFits([&] { return talus_field_save(field.get(), nullptr, 0, &size); }, [&] { CHECK(size == 0); });
    CHECK(field.save() == bytes);
    talus_field* restored = nullptr;
    untilItFits([&] { return talus_field_restore(bytes.data(), size, 0, &restored); }, [&] { CHECK(!restored); });
    talus_field_destroy(restored);
}

TEST(a_refused_arm_freezes_nothing) {
    size_t frozen = 0;
    talus_pool pool;
    CHECK_OK(talus_pool_init(&pool, sizeof pool));
    pool.count = 200000, pool.context = &frozen;
    pool.read = [](void*, const uint32_t* indices, size_t count, talus_grain* grains) {
        for (size_t k = 0; k < count; ++k) grains[k].position[0] = 0.04 * indices[k];
        return 0;
    };
    pool.set_fixed = [](void* total, const uint32_t*, size_t count, uint32_t) {
        return *static_cast<size_t*>(total) += count, 0;
    };
    talus::GranularPoolSleepController controller;
    untilItFits([&] { return talus_sleep_arm(controller.handle(), &pool); },
                [&] { CHECK(frozen == 0 && !controller.isArmed()); });
    CHECK(frozen == pool.count);
}
