// A coupling's heightfield, with its place in the world.
#ifndef TALUS_ADAPTER_HEIGHT_GRID_HPP
#define TALUS_ADAPTER_HEIGHT_GRID_HPP

#include "../coupling.hpp"

namespace talus::detail {

/// The index of a field's up axis in a vector.
inline int upIndexOf(const talus_field_options& options) { return options.up == TALUS_UP_Y ? 1 : 2; }

/// An engine gives none for an empty shape, or for a body that has blown up.
inline bool isBox(const talus_prop& prop) {
    constexpr double FARTHEST = 1e15;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(-FARTHEST < prop.min[axis] && prop.min[axis] <= prop.max[axis] && prop.max[axis] < FARTHEST))
            return false;
    }
    return true;
}

/// It holds until the coupling's next call.
class HeightGrid {
public:
    HeightGrid(const Coupling& coupling, const talus_field_options& options, uint32_t coarsening)
        : coupling_(coupling),
          options_(options),
          ground_(coupling.heightfield()),
          spacing_(options.cell_size * coarsening) {}

    uint32_t columns() const { return ground_.width; }
    uint32_t rows() const { return ground_.height; }
    talus_rect whole() const { return {0, 0, columns(), rows()}; }
    double spacing() const { return spacing_; }
    int up() const { return upIndexOf(options_); }
    bool isNew() const { return ground_.is_new; }
    /// The range that the engine must reserve, in metres.
    float lowest() const { return float(ground_.lowest); }
    float highest() const { return float(ground_.highest); }
    /// Row after row, with NaN for no data.
    std::vector<float> read(const talus_rect& patch) const { return coupling_.readPatch(patch); }

    /// In the world.
    Vector place(double column, double row, double height) const {
        const double x = options_.origin_x + column * spacing(), y = options_.origin_y + row * spacing();
        return up() == 1 ? Vector{x, height, y} : Vector{x, y, height};
    }

    /// The corners of the box round every triangle that has a sample in `rect`, however high that was or is.
    std::array<Vector, 2> boundsOf(const talus_rect& rect) const {
        return {place(rect.x - 1.0, rect.y - 1.0, lowest()),
                place(rect.x + rect.width, rect.y + rect.height, highest())};
    }

private:
    const Coupling& coupling_;
    const talus_field_options& options_;
    talus_heightfield ground_;
    double spacing_;
};

}  // namespace talus::detail

#endif
