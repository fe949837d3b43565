// The export of one rectangle into an array of its own size.
#include <talus.hpp>

#include "check.hpp"

namespace {

constexpr float UNTOUCHED = -77, HOLE = 99;

talus::Field withPile() {
    talus::Field field(talus::FieldOptions(65, 41, 0.1));
    field.pour({5.8, 3.5, 0}, 0.5);
    field.settle();
    return field;
}

}  // namespace

TEST(patches_of_the_changes_add_up_to_the_whole_export) {
    for (uint32_t coarsening : {1, 2, 3}) {
        talus::Field field = withPile();
        talus::Format format;
        format.coarsening = coarsening, format.block = 4, format.offset = -1, format.scale = 2, format.highest = 0.6;
        const uint32_t columns = 64 / coarsening + 1, rows = 40 / coarsening + 1;
        std::vector<float> whole(columns * rows), patched(columns * rows, 0.5f);
        const auto expected = field.exportHeights({field.grid()}, format, talus::buffer(whole.data(), columns));
        double highest = 0;
        uint64_t clamped = 0;
        for (const talus_rect& change : field.takeChanges()) {
            const talus_rect patch = field.exportRect(change, format);
            CHECK(patch.x % 4 == 0 && patch.y % 4 == 0);
            std::vector<float> samples(patch.width * patch.height + 1, UNTOUCHED);
            const auto report = field.exportPatch(patch, format, talus::buffer(samples.data(), patch.width));
            CHECK(samples.back() == UNTOUCHED);
            highest = std::max(highest, report.highest), clamped += report.clamped;
            for (uint32_t y = 0; y < patch.height; ++y) {
                std::copy_n(&samples[y * patch.width], patch.width, &patched[(patch.y + y) * columns + patch.x]);
            }
        }
        CHECK(patched == whole && highest == expected.highest && clamped > 0);
    }
}

TEST(a_patch_has_no_data_past_the_grid) {
    const talus::Field field = withPile();
    talus::Format format;
    format.no_data = HOLE;
    std::vector<float> samples(16, UNTOUCHED);
    field.exportPatch({62, 39, 4, 4}, format, talus::buffer(samples.data(), 4));
    for (uint32_t y = 0; y < 4; ++y) {
        for (uint32_t x = 0; x < 4; ++x) {
            CHECK(samples[4 * y + x] == (x < 3 && y < 2 ? float(field.heights({62 + x, 39 + y, 1, 1})[0]) : HOLE));
        }
    }
    field.exportPatch({100, 0, 4, 4}, format, talus::buffer(samples.data(), 4));
    CHECK(samples == std::vector<float>(16, HOLE));
}

TEST(a_bad_patch_is_refused_before_anything_is_written) {
    const talus::Field field = withPile();
    const talus::Format format;
    float sample = UNTOUCHED;
    const talus_buffer samples = talus::buffer(&sample, 1);
    talus_rect beyond{UINT32_MAX, 0, 1, 1};
    constexpr talus_status INVALID = TALUS_ERROR_INVALID_ARGUMENT;
    CHECK_REFUSED(INVALID, "patch.x", talus_field_export_patch(field.get(), &beyond, &format, &samples, nullptr));
    CHECK_REFUSED(INVALID, "patch", talus_field_export_patch(field.get(), nullptr, &format, &samples, nullptr));
    CHECK_REFUSED(INVALID, "rect", talus_field_export_rect(field.get(), &beyond, &format, &beyond));
    CHECK(sample == UNTOUCHED);
}
