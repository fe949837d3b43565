// The specified relaxation, on fields of 1 m cells and 1 m steps at 45 degrees: one step a cell is stable.
#include <talus.hpp>

#include "check.hpp"

namespace {

const double pi = std::acos(-1.0);
const uint32_t orders[] = {TALUS_ORDER_SWEEP, TALUS_ORDER_SHUFFLED, TALUS_ORDER_MULTIGRID};

talus::FieldOptions unitOptions(uint32_t columns, uint32_t rows, uint32_t order) {
    talus::FieldOptions options(columns, rows, 1);
    options.height_step = 1;
    options.repose_angle = pi / 4;
    options.order = order;
    return options;
}

talus_layer layer(double bottom, double top, double soil = 0) { return {bottom, top, soil, 0, 0, 0}; }

void setHeight(talus::Field& field, uint32_t x, uint32_t y, double height) {
    field.writeHeights({x, y, 1, 1}, talus::array(&height, 1));
}

bool isRect(const talus_rect& rect, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    return rect.x == x && rect.y == y && rect.width == width && rect.height == height;
}

struct Column {
    double terrain;
    std::vector<talus_layer> layers;
};
// A column's terrain, and then the soil on each of its layers.
using Soil = std::vector<double>;

Soil soilOf(const talus::Field& field, uint32_t x) {
    Soil soil{field.strata(x, 0).height};
    for (const talus_layer& each : field.layers(x, 0)) soil.push_back(each.soil);
    return soil;
}

// Settles a source and its neighbour, whose first check gives `status`.
void checkCase(const Column& source, const Column& neighbour, uint32_t status, const Soil& left, const Soil& right) {
    for (uint32_t order : orders) {
        const double terrain[] = {source.terrain, neighbour.terrain};
        talus::Field field(unitOptions(2, 1, order), talus::array(terrain, 2));
        field.setLayers(0, 0, source.layers);
        field.setLayers(1, 0, neighbour.layers);
        const int64_t volume = field.totals().steps;
        CHECK(field.checkPair({0, 0, source.layers.empty() ? TALUS_TERRAIN : 0, 1, 0}) == status);
        CHECK(field.settle().equilibrium == 1);
        CHECK(soilOf(field, 0) == left);
        CHECK(soilOf(field, 1) == right);
        CHECK(field.totals().steps == volume);
    }
}

}  // namespace

TEST(terrain_a_no_body) { checkCase({5, {}}, {0, {}}, 40, {3}, {2}); }

TEST(terrain_b_fills_the_gap_and_goes_on_top) { checkCase({9, {}}, {0, {layer(1, 3)}}, 10, {6}, {1, 2}); }

TEST(terrain_c_all_fits_under_the_body) { checkCase({5, {}}, {0, {layer(4, 6)}}, 10, {3}, {2, 0}); }

TEST(terrain_d_onto_the_body) {
    checkCase({7, {}}, {0, {layer(0, 2)}}, 14, {5}, {0, 2});
    checkCase({7, {}}, {0, {layer(0, 1), layer(6, 8)}}, 34, {4}, {0, 3, 0});
    checkCase({9, {}}, {0, {layer(0, 1, 1), layer(2, 4)}}, 32, {7}, {0, 1, 2});
}

TEST(body_a_to_the_terrain) { checkCase({0, {layer(0, 1, 6)}}, {0, {}}, 40, {0, 3}, {3}); }

TEST(body_b_onto_a_bare_layer) { checkCase({0, {layer(0, 2, 5)}}, {0, {layer(1, 2)}}, 14, {0, 3}, {0, 2}); }

TEST(body_c_from_one_layer_to_another) {
    checkCase({3, {layer(4, 6, 2)}}, {0, {layer(0, 1, 1)}}, 13, {3, 0}, {0, 3});
}

TEST(body_d_two_layers) {
    checkCase({0, {layer(3, 5, 5)}}, {0, {layer(0, 1), layer(4, 5)}}, 32, {0, 3}, {0, 0, 2});
    checkCase({0, {layer(0, 2, 6)}}, {0, {layer(0, 1), layer(3, 9)}}, 34, {0, 4}, {0, 2, 0});
}

TEST(the_check_changes_nothing_and_the_move_makes_one_move) {
    talus::Field field(unitOptions(2, 1, TALUS_ORDER_SWEEP));
    setHeight(field, 0, 0, 8);
    const talus_pair pair{0, 0, TALUS_TERRAIN, 1, 0};
    CHECK(field.checkPair(pair) == 40 && field.heights() == Soil({8, 0}));
    CHECK(field.movePair(pair) == 40 && field.heights() == Soil({4, 4}));
    CHECK(field.movePair(pair) == 0);
}

TEST(the_three_areas) {
    for (uint32_t order : orders) {
        talus::FieldOptions options = unitOptions(60, 50, order);
        options.cell_buffer = 3;
        talus::Field field(options);
        field.setLayers(10, 1, {layer(2, 3)});
        field.setLayers(13, 6, {layer(2, 3)});
        // The spike at (40, 30) can give one step only to the pit at (41, 30), and then all is stable.
        setHeight(field, 40, 30, 1);
        setHeight(field, 41, 30, -1);
        talus_report report = field.step();
        CHECK(isRect(report.body_area, 7, 0, 10, 10));
        CHECK(isRect(report.relax_area, 37, 27, 8, 7));
        CHECK(isRect(report.impact_area, 7, 0, 38, 34));
        field.setLayers(10, 1, {});
        report = field.step();
        CHECK(isRect(report.body_area, 10, 3, 7, 7) && isRect(report.impact_area, 10, 3, 7, 7));
        CHECK(isRect(report.relax_area, 0, 0, 0, 0));
    }
}

TEST(a_step_stops_at_max_iterations_and_the_next_resumes) {
    for (uint32_t order : {TALUS_ORDER_SWEEP, TALUS_ORDER_SHUFFLED}) {
        talus::Field stepped(unitOptions(41, 41, order)), settled(unitOptions(41, 41, order));
        setHeight(stepped, 20, 20, 900);
        setHeight(settled, 20, 20, 900);
        talus_report report = stepped.step();
        CHECK(report.iterations == 3 && report.equilibrium == 0);
        uint64_t iterations = report.iterations;
        while (!report.equilibrium) iterations += (report = stepped.step()).iterations;
        CHECK(settled.settle().iterations == iterations && stepped.heights() == settled.heights());
        CHECK(stepped.step().iterations == 0);
    }
}

TEST(no_iterations_relax_nothing) {
    talus::FieldOptions options = unitOptions(3, 1, TALUS_ORDER_SWEEP);
    options.max_iterations = 0;
    talus::Field field(options);
    setHeight(field, 1, 0, 9);
    CHECK(field.step().equilibrium == 0 && field.heights() == Soil({0, 9, 0}));
}

TEST(repose_angles_of_zero_and_a_right_angle) {
    for (uint32_t order : orders) {
        talus::FieldOptions options = unitOptions(4, 1, order);
        const double spike[] = {2e8, -2e8, 3, 0};
        options.repose_angle = pi / 2;
        talus::Field upright(options, talus::array(spike, 4));
        CHECK(upright.settle().equilibrium == 1 && upright.heights() == Soil({2e8, -2e8, 3, 0}));
        options.repose_angle = 0;
        talus::Field fluid(options, talus::array(spike, 4));
        CHECK(fluid.settle().equilibrium == 1 && fluid.totals().steps == 3);
        const Soil level = fluid.heights();
        for (size_t x = 1; x < 4; ++x) CHECK(std::fabs(level[x] - level[x - 1]) <= 1);
    }
}

TEST(a_spikes_first_move_goes_each_way_equally_often) {
    for (uint32_t order : orders) {
        int wins[9] = {};
        for (uint64_t seed = 0; seed < 1000; ++seed) {
            talus::FieldOptions options = unitOptions(3, 3, order);
            options.seed = seed;
            talus::Field field(options);
            setHeight(field, 1, 1, 2);
            field.step();
            const Soil heights = field.heights();
            for (size_t cell = 0; cell < 9; ++cell) wins[cell] += int(heights[cell]);
        }
        for (size_t cell : {1, 3, 5, 7}) CHECK_NEAR(wins[cell], 250, 50);
    }
}

TEST(settling_can_be_cancelled_and_resumed) {
    talus::Field cancelled(unitOptions(201, 201, TALUS_ORDER_SWEEP)), whole(unitOptions(201, 201, TALUS_ORDER_SWEEP));
    setHeight(cancelled, 100, 100, 1e5);
    setHeight(whole, 100, 100, 1e5);
    const talus_progress stop = [](void*, uint64_t iterations, uint64_t cells) -> int32_t {
        return iterations && cells;
    };
    CHECK_REFUSED(TALUS_ERROR_CANCELLED, "cancelled", talus_field_settle(cancelled.get(), stop, nullptr, nullptr));
    CHECK(cancelled.settle([](uint64_t, uint64_t) { return false; }).equilibrium == 0);
    uint64_t lastActive = 1;
    CHECK(cancelled.settle([&](uint64_t, uint64_t active) { return lastActive = active, true; }).equilibrium == 1);
    whole.settle();
    CHECK(lastActive == 0 && cancelled.heights() == whole.heights());
}

TEST(a_multigrid_settle_reports_its_share_on_any_threads) {
    talus::FieldOptions options = unitOptions(201, 201, TALUS_ORDER_MULTIGRID);
    talus::Field alone(options);
    options.threads = 0;
    talus::Field shared(options);
    shared.setThreads(3);
    CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, "threads", talus_field_set_threads(shared.get(), 5000));
    CHECK(alone.options().threads == 1 && shared.options().threads == 3);
    setHeight(alone, 100, 100, 1e5);
    setHeight(shared, 100, 100, 1e5);
    double share = 0;
    const auto watch = [&](const talus_settle_progress& now) {
        CHECK(now.struct_size == sizeof now && now.share >= share);
        return share = now.share, true;
    };
    CHECK(shared.settle(watch).equilibrium == 1 && share == 1);
    CHECK_OK(talus_field_settle_watched(alone.get(), nullptr, nullptr, nullptr));
    CHECK(alone.heights() == shared.heights());
}

TEST(arrays_of_any_type_and_stride_and_no_data) {
    // Floats with a gap after each, and the last row first.
    const float given[] = {4, -1, NAN, -1, 6, -1, 1, -1, 2, -1, 3, -1};
    const talus_array array{given + 6, 8, -24, TALUS_F32, 0};
    talus::Field field(unitOptions(3, 2, TALUS_ORDER_SWEEP), array);
    double read[6] = {};
    field.readHeights({0, 0, 3, 2}, {read, 16, 8, TALUS_F64, 0});
    CHECK(read[0] == 1 && read[1] == 4 && read[2] == 2 && std::isnan(read[3]) && read[4] == 3 && read[5] == 6);
    field.settle();
    CHECK(std::isnan(field.strata(1, 1).height) && field.totals().steps == 16);
    CHECK(field.pour({1, 1, 0}, 5) == 5 && field.totals().exported == 5);
}

TEST(small_pours_add_up) {
    talus::Field field(unitOptions(1, 1, TALUS_ORDER_SWEEP));
    for (int pour = 0; pour < 30; ++pour) field.pour({0, 0, 0}, 0.1);
    CHECK(field.totals().steps == 3);
}
