// The shapes of one body, as they are gathered from an engine.
#ifndef TALUS_ADAPTER_SHAPE_LIST_HPP
#define TALUS_ADAPTER_SHAPE_LIST_HPP

#include <numeric>
#include <vector>

#include "../shapes.hpp"

namespace talus::detail {

class ShapeList {
public:
    /// The axis, 1 or 2, along which the field's cylinders and capsules lie.
    const int up;

    explicit ShapeList(int upAxis) : up(upAxis) {}

    void add(const talus_shape& solid) { solids_.push_back(solid); }
    /// Every three make a triangle, in the body's frame.
    void addCorner(const Vector& corner) { corners_.insert(corners_.end(), corner.begin(), corner.end()); }

    size_t cornerCount() const { return corners_.size() / 3; }

    /// The solids, and one mesh of all the triangles, which points into this list.
    std::vector<talus_shape> shapes() {
        std::vector<talus_shape> all = solids_;
        indices_.resize(corners_.size() / 3);
        std::iota(indices_.begin(), indices_.end(), 0u);
        if (!corners_.empty()) {
            all.push_back(shape::mesh(corners_.data(), indices_.size(), indices_.data(), indices_.size() / 3));
        }
        return all;
    }

private:
    std::vector<talus_shape> solids_;
    std::vector<double> corners_;
    std::vector<uint32_t> indices_;
};

}  // namespace talus::detail

#endif
