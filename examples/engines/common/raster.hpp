// Heights from an ESRI ASCII raster.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

class Raster {
public:
    explicit Raster(const std::string& path) {
        std::ifstream file(path);
        if (!file) throw std::invalid_argument("cannot open the raster " + path);
        std::map<std::string, double> header{{"nodata_value", NAN}};
        for (std::string key; std::isalpha((file >> std::ws).peek()) && file >> key;) {
            for (char& letter : key) letter = char(std::tolower(static_cast<unsigned char>(letter)));
            file >> header[key];
        }
        for (double height; file >> height;) heights_.push_back(height == header["nodata_value"] ? NAN : height);
        columns_ = header["ncols"], rows_ = header["nrows"], cell_ = header["cellsize"];
        if (!(columns_ >= 2 && rows_ >= 2 && cell_ > 0 && columns_ * rows_ == double(heights_.size()))) {
            throw std::invalid_argument(path + " must give ncols, nrows and cellsize, and then ncols × nrows numbers");
        }
    }

    double length() const { return (columns_ - 1) * cell_; }
    double width() const { return (rows_ - 1) * cell_; }

    /// The bilinear height at metres east and north of the south-west sample. It is NaN where there is no data.
    double at(double east, double north) const {
        if (!(east >= 0 && east < length() && north > 0 && north <= width())) return NAN;
        const double x = east / cell_, y = (width() - north) / cell_;
        const double column = std::min(std::floor(x), columns_ - 2), row = std::min(std::floor(y), rows_ - 2);
        const auto along = [&](double line) {
            const double* west = &heights_[size_t(line * columns_ + column)];
            return west[0] + (west[1] - west[0]) * (x - column);
        };
        return along(row) + (along(row + 1) - along(row)) * (y - row);
    }

private:
    std::vector<double> heights_;
    double columns_, rows_, cell_;
};
