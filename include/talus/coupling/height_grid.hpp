// The heights that an engine's heightfield should have, and which of them have changed.
#ifndef TALUS_COUPLING_HEIGHT_GRID_HPP
#define TALUS_COUPLING_HEIGHT_GRID_HPP

#include <cmath>
#include <string>

#include "../field.hpp"

namespace talus::detail {

/// The index of a field's up axis in a vector.
inline int upIndexOf(const talus_field_options& options) { return options.up == TALUS_UP_Y ? 1 : 2; }

class HeightGrid {
public:
    HeightGrid(const Field& field, uint32_t coarsening) : field_(field), options_(field.options()) {
        format_.coarsening = coarsening;
        whole_ = field.exportRect(field.grid(), format_);
        if (std::min(columns(), rows()) < 2 || std::max(columns(), rows()) > MOST_SAMPLES) {
            throw std::invalid_argument("the heightfield would have " + std::to_string(columns()) + " by " +
                                        std::to_string(rows()) + " samples, and needs from 2 to " +
                                        std::to_string(MOST_SAMPLES) +
                                        " a side: change the option `coarsening`, or switch `heightfield` off");
        }
        heights_.resize(size_t{columns()} * rows());
    }

    uint32_t columns() const { return whole_.width; }
    uint32_t rows() const { return whole_.height; }
    const talus_rect& whole() const { return whole_; }
    double spacing() const { return options_.cell_size * format_.coarsening; }
    int up() const { return upIndexOf(options_); }
    /// The range that the engine must reserve, in metres.
    float lowest() const { return lowest_; }
    float highest() const { return highest_; }
    /// NaN for no data.
    float at(uint32_t column, uint32_t row) const { return heights_[size_t{row} * columns() + column]; }

    /// In the world.
    Vector place(double column, double row, double height) const {
        const double x = options_.origin_x + column * spacing(), y = options_.origin_y + row * spacing();
        return up() == 1 ? Vector{x, height, y} : Vector{x, y, height};
    }

    /// The corners of the box round every triangle that has a sample in `rect`, however high that was or is.
    std::array<Vector, 2> boundsOf(const talus_rect& rect) const {
        return {place(rect.x - 1.0, rect.y - 1.0, lowest_), place(rect.x + rect.width, rect.y + rect.height, highest_)};
    }

    /// Reads all the heights, and chooses a range round them.
    void readAll() {
        const talus_export_report met = field_.exportPatch(whole_, format_, buffer(heights_.data(), columns()));
        const bool hasData = met.lowest <= met.highest;
        lowest_ = float((hasData ? met.lowest : 0) - SPARE_RANGE);
        highest_ = float((hasData ? met.highest : 0) + SPARE_RANGE);
    }

    struct Update {
        /// The samples that differ. The field reports whole tiles, which would wake bodies that nothing came near.
        talus_rect changed;
        bool fitsRange;
    };

    /// Reads what a change to the field affects.
    Update read(const talus_rect& change) {
        const talus_rect rect = field_.exportRect(change, format_);
        patch_.resize(size_t{rect.width} * rect.height);
        const talus_export_report met = field_.exportPatch(rect, format_, buffer(patch_.data(), rect.width));
        uint32_t left = UINT32_MAX, right = 0, first = UINT32_MAX, last = 0;
        const float* fresh = patch_.data();
        for (uint32_t row = rect.y; row < rect.y + rect.height; ++row) {
            for (uint32_t column = rect.x; column < rect.x + rect.width; ++column, ++fresh) {
                float& kept = heights_[size_t{row} * columns() + column];
                if (kept == *fresh || (std::isnan(kept) && std::isnan(*fresh))) continue;
                kept = *fresh;
                left = std::min(left, column), right = std::max(right, column);
                first = std::min(first, row), last = row;
            }
        }
        const talus_rect changed =
            left > right ? talus_rect{} : talus_rect{left, first, right - left + 1, last - first + 1};
        return {changed, met.lowest >= lowest_ && met.highest <= highest_};
    }

private:
    /// Along a side. The engine and this class each keep every sample, which at this size takes about 130 MB.
    static constexpr uint32_t MOST_SAMPLES = 4096;
    /// Metres to dig and to pile before the heightfield is made again. More would cost Jolt precision.
    static constexpr double SPARE_RANGE = 2;

    const Field& field_;
    talus_field_options options_;
    Format format_;
    talus_rect whole_{};
    float lowest_ = 0, highest_ = 0;
    std::vector<float> heights_, patch_;
};

}  // namespace talus::detail

#endif
