// Bad input gets a status and a message that names the cause, and changes nothing.
#include <talus.hpp>

#include <functional>
#include <tuple>

#include "check.hpp"

#define CHECK_INVALID(words, ...) CHECK_REFUSED(TALUS_ERROR_INVALID_ARGUMENT, words, __VA_ARGS__)

namespace {

struct Site {
    talus::Field field{talus::FieldOptions(40, 30, 0.1)};
    talus_body body = field.addBody({talus::shape::sphere(0.3)}, talus::pose({1, 1, 0.2}));
    std::vector<uint8_t> saved = (field.setLayers(30, 20, {{0.1, 0.2, 0.05, 0, 0, 0}}), field.step(), field.save());

    ~Site() { CHECK(field.save() == saved); }
};

}  // namespace

TEST(bad_options) {
    using Spoil = std::function<void(talus_field_options&)>;
    talus_material soft = talus::material(TALUS_PRESET_LOAM);
    soft.cohesion = -1;
    const std::pair<const char*, Spoil> cases[] = {
        {"struct_size", [](auto& o) { o.struct_size = 16; }},
        {"width", [](auto& o) { o.width = 0; }},
        {"width times height", [](auto& o) { o.width = o.height = 1 << 20; }},
        {"height is", [](auto& o) { o.height = UINT32_MAX; }},
        {"cell_size", [](auto& o) { o.cell_size = NAN; }},
        {"height_step", [](auto& o) { o.height_step = 0; }},
        {"origin_y", [](auto& o) { o.origin_y = INFINITY; }},
        {"base_height", [](auto& o) { o.base_height = 1e6; }},
        {"repose_angle", [](auto& o) { o.repose_angle = 35; }},
        {"cell_buffer", [](auto& o) { o.cell_buffer = 1; }},
        {"neighbours", [](auto& o) { o.neighbours = 6; }},
        {"order", [](auto& o) { o.order = 2; }},
        {"instructions", [](auto& o) { o.instructions = 9; }},
        {"up", [](auto& o) { o.up = 2; }},
        {"gravity", [](auto& o) { o.gravity = -9.81; }},
        {"reserved", [](auto& o) { o.reserved = 1; }},
        {"materials is null", [](auto& o) { o.material_count = 1; }},
        {"materials[0].cohesion", [&](auto& o) { o.materials = &soft, o.material_count = 1; }},
    };
    for (const auto& [words, spoil] : cases) {
        talus_field_options options = talus::FieldOptions(4, 4, 1);
        spoil(options);
        talus_field* field = nullptr;
        CHECK_INVALID(words, talus_field_create(&options, nullptr, &field));
        CHECK(field == nullptr);
    }
    CHECK_THROWS(std::invalid_argument, talus::Field(talus::FieldOptions(0, 4, 1)));
    CHECK_INVALID("preset", talus_material_init(&soft, sizeof soft, 5));
}

TEST(a_member_that_its_shape_does_not_use_is_refused) {
    using Spoil = std::function<void(talus_shape&)>;
    const float corners[]{0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t triangle[]{0, 1, 2};
    const talus_shape box = talus::shape::box({1, 1, 1}), ball = talus::shape::sphere(1),
                      mesh = talus::shape::mesh(corners, 3, triangle, 1),
                      blade = talus::shape::blade({0, 0, 0}, {0, 0, -1}, {1, 0, -1}, 1);
    const std::tuple<const char*, talus_shape, Spoil> cases[] = {
        {"shapes[0].joint", box, [](auto& s) { s.joint[0] = 1; }},
        {"shapes[0].base", ball, [](auto& s) { s.base[1] = 1; }},
        {"shapes[0].teeth", mesh, [](auto& s) { s.teeth[2] = 1; }},
        {"shapes[0].width", box, [](auto& s) { s.width = 1; }},
        {"shapes[0].half_extents", ball, [](auto& s) { s.half_extents[0] = 1; }},
        {"shapes[0].radius", box, [](auto& s) { s.radius = 0.1; }},
        {"shapes[0].half_length", ball, [](auto& s) { s.half_length = 1; }},
        {"shapes[0].scale", blade, [](auto& s) { s.scale[1] = 0.001; }},
        {"shapes[0].vertex_count", box, [](auto& s) { s.vertex_count = 3; }},
        {"shapes[0].triangle_count", blade, [](auto& s) { s.triangle_count = 1; }},
    };
    talus::Field field(talus::FieldOptions(8, 8, 0.5));
    const talus_pose pose = talus::pose({2, 2, 5});
    for (auto [words, shape, spoil] : cases) {
        talus_body body;
        spoil(shape);
        CHECK_INVALID(words, talus_field_add_body(field.get(), &shape, 1, &pose, nullptr, &body));
    }
    CHECK(field.bodies().empty());
}

TEST(the_largest_documented_field_is_cheap) {
    talus::Field field(talus::FieldOptions(65536, 65536, 0.05));
    field.pour({3276.75, 3276.75, 0}, 0.01);
    CHECK(field.settle().equilibrium == 1 && field.totals().steps == 4000);
}

TEST(bad_terrain_calls) {
    Site site;
    talus_field* field = site.field.get();
    double values[] = {0, 0, 0, INFINITY};
    talus_array array = talus::array(values, 2);
    const talus_rect square{0, 0, 2, 2}, outside{39, 0, 2, 2}, wrapping{UINT32_MAX, 0, 2, 2}, covered{30, 20, 1, 1};
    CHECK_INVALID("field is null", talus_field_step(nullptr, 0, nullptr));
    CHECK_INVALID("column 1, row 1", talus_field_write_heights(field, &square, &array, TALUS_WRITE_EDIT));
    CHECK_INVALID("rect", talus_field_write_heights(field, &outside, &array, TALUS_WRITE_EDIT));
    CHECK_INVALID("rect", talus_field_write_heights(field, &wrapping, &array, TALUS_WRITE_EDIT));
    CHECK_INVALID("write", talus_field_write_heights(field, &square, &array, 2));
    values[0] = 0.5;
    CHECK_INVALID("layer", talus_field_write_heights(field, &covered, &array, TALUS_WRITE_EDIT));
    array.y_stride = PTRDIFF_MAX;
    CHECK_INVALID("y_stride", talus_field_write_bedrock(field, &square, &array));
    const talus_buffer inElements{values, 1, 2, TALUS_F64, 0}, unknown{values, 8, 16, 7, 0};
    CHECK_INVALID("bytes", talus_field_read_heights(field, &square, &inElements));
    CHECK_INVALID("scalar", talus_field_read_heights(field, &square, &unknown));
    CHECK_INVALID("heights is null", talus_field_read_heights(field, &square, nullptr));
    const uint8_t labels[] = {0, 0, 1, 0};
    CHECK_INVALID("material at column 0, row 1", talus_field_write_materials(field, &square, labels));
    const double point[] = {3, 1, 0};
    CHECK_INVALID("volume", talus_field_pour(field, point, -1, 0, nullptr));
    CHECK_INVALID("volume", talus_field_pour(field, point, 1e9, 0, nullptr));
    CHECK_INVALID("point", talus_field_pour(field, values + 1, 1, 0, nullptr));
    CHECK_INVALID("dt", talus_field_step(field, NAN, nullptr));
    talus_report unset{};
    CHECK_INVALID("struct_size", talus_field_step(field, 0, &unset));
    CHECK_INVALID("repose_angle", talus_field_reset(field, 0, &values[3]));
}

TEST(bad_layers) {
    Site site;
    const auto set = [&](uint32_t x, std::vector<talus_layer> layers) {
        return talus_field_set_layers(site.field.get(), x, 10, layers.data(), layers.size());
    };
    CHECK_INVALID("layers[0].bottom", set(30, {{-0.1, 0.2, 0, 0, 0, 0}}));
    CHECK_INVALID("layers[1].bottom", set(30, {{0, 0.2, 0.2, 0, 0, 0}, {0.3, 0.5, 0, 0, 0, 0}}));
    CHECK_INVALID("layers[0].top", set(30, {{0.3, 0.2, 0, 0, 0, 0}}));
    CHECK_INVALID("layers[0].soil", set(30, {{0.1, 0.2, -1, 0, 0, 0}}));
    CHECK_INVALID("body", set(10, {{0.1, 0.2, 0.1, 0, 0, 0}}));
    CHECK_INVALID("x is 40", set(40, {}));
    uint32_t status;
    const talus_pair diagonal{1, 1, TALUS_TERRAIN, 2, 2}, missing{30, 20, 1, 31, 20};
    CHECK_INVALID("neighbour", talus_field_move_pair(site.field.get(), &diagonal, &status));
    CHECK_INVALID("layer is 1", talus_field_check_pair(site.field.get(), &missing, &status));
}

TEST(bad_bodies) {
    Site site;
    talus_field* field = site.field.get();
    const auto move = [&](talus_pose pose) { return talus_field_set_pose(field, site.body, &pose); };
    CHECK_INVALID("pose.position", move(talus::pose({1, NAN, 0})));
    CHECK_INVALID("pose.rotation", move(talus::pose({1, 1, 0}, {0, 0, 0, 0})));
    CHECK_INVALID("teleport", move(talus::pose({1000, 1, 0})));
    const auto add = [&](talus_shape shape) {
        const talus_pose pose = talus::pose();
        talus_body body;
        return talus_field_add_body(field, &shape, 1, &pose, nullptr, &body);
    };
    const float vertices[] = {0, 0, 0, 1200, 0, 0, 0, 800, 300};
    const uint32_t whole[] = {0, 1, 2}, broken[] = {0, 1, 3};
    CHECK_INVALID("millimetres", add(talus::shape::mesh(vertices, 3, whole, 1)));
    CHECK_INVALID("triangles[0]", add(talus::shape::mesh(vertices, 3, broken, 1, 0.001)));
    CHECK_INVALID("triangle_count", add(talus::shape::mesh(vertices, 3, whole, SIZE_MAX)));
    CHECK_INVALID("shapes[0].radius", add(talus::shape::sphere(-1)));
    CHECK_INVALID("shapes[0].width", add(talus::shape::bucket({0, 0, 0}, {0, 0, -1}, {1, 0, -1}, 0)));
    CHECK_INVALID("shapes[0].kind", add(talus::detail::shapeOf(7, talus::pose())));
}

TEST(a_stale_id_is_refused_even_after_its_slot_is_reused) {
    talus::Field field(talus::FieldOptions(8, 8, 0.1));
    const talus_body old = field.addBody({talus::shape::sphere(0.1)}, talus::pose());
    field.removeBody(old);
    const talus_body young = field.addBody({talus::shape::sphere(0.1)}, talus::pose({}, {1.001, 0, 0, 0.02}));
    CHECK_REFUSED(TALUS_ERROR_STALE_BODY, "removed", talus_field_remove_body(field.get(), old));
    CHECK_THROWS(std::invalid_argument, field.load(0));
    CHECK(field.bodies() == std::vector<talus_body>{young});
}

TEST(a_bad_batch_steps_no_field) {
    Site first, second;
    talus_field* fields[] = {first.field.get(), second.field.get(), first.field.get()};
    talus_move moves[] = {{0, first.body, talus::pose({2, 1, 0})}, {1, second.body, talus::pose({NAN, 1, 0})}};
    CHECK_INVALID("moves[1]", talus_field_step_batch(fields, 2, moves, 2, 0, 2, nullptr));
    CHECK_INVALID("moves[1].field", talus_field_step_batch(fields, 1, moves, 2, 0, 2, nullptr));
    CHECK_INVALID("twice", talus_field_step_batch(fields, 3, moves, 1, 0, 2, nullptr));
}

TEST(heights_never_wrap) {
    talus::FieldOptions options(3, 1, 1);
    options.height_step = 1;
    options.base_height = (1 << 28) - 10;
    talus::Field field(options);
    const int64_t volume = field.totals().steps + field.pour({1, 0, 0}, 10);
    CHECK_THROWS(std::invalid_argument, field.pour({1, 0, 0}, 1));
    field.settle();
    CHECK(field.totals().steps == volume);
}
