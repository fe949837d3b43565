// A site's heights from a picture or an elevation model.
#pragma once

#include <gz/common/Util.hh>
#include <gz/common/geospatial/HeightmapData.hh>
#include <gz/common/geospatial/HeightmapUtil.hh>
#include <talus/field.hpp>

namespace talus::gazebo {

/// Stretches the file over the site, with its first row at the greatest y and its highest point `relief` over the base.
inline std::vector<double> readHeightmap(const std::string& uri, double relief, const FieldOptions& site) {
    const std::string path = gz::common::findFile(uri);
    const auto map = path.empty() ? nullptr : gz::common::loadHeightmapData(path);
    if (!map) throw std::invalid_argument("the <heightmap> " + uri + " cannot be read");
    const unsigned side = map->Width();
    if (side < 2 || side != map->Height()) {
        throw std::invalid_argument("the <heightmap> " + uri + " must be square, and at least 2 samples wide");
    }
    std::vector<float> samples;
    map->FillHeightMap(1, side, {1, 1, 1}, {1, 1, 1}, true, samples);
    const double highest = *std::max_element(samples.begin(), samples.end());
    const double scale = highest > 0 ? relief / highest : 0;

    std::vector<double> heights;
    heights.reserve(size_t{site.width} * site.height);
    for (uint32_t row = 0; row < site.height; ++row) {
        for (uint32_t column = 0; column < site.width; ++column) {
            const double x = (side - 1.0) * column / (site.width - 1), y = (side - 1.0) * row / (site.height - 1);
            const size_t left = std::min(unsigned(x), side - 2), front = std::min(unsigned(y), side - 2);
            const auto along = [&](size_t line) {
                const float* pair = &samples[line * side + left];
                return pair[0] + (x - double(left)) * (pair[1] - pair[0]);
            };
            const double height = along(front) + (y - double(front)) * (along(front + 1) - along(front));
            heights.push_back(site.base_height + scale * height);
        }
    }
    return heights;
}

}  // namespace talus::gazebo
