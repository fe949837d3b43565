// A picture of shaded spheres and patches, in which the nearest hides the others.
#pragma once

#include "png.hpp"
#include "vec.hpp"

/// A place is in metres from the bottom left corner: across the picture, up it, and toward the eye.
class DepthPicture : public Picture {
public:
    DepthPicture(double width, double height, double pixelsPerMetre)
        : Picture(int(width * pixelsPerMetre), int(height * pixelsPerMetre)),
          scale_(pixelsPerMetre),
          columns_(int(width * scale_)),
          rows_(int(height * scale_)),
          nearest_(size_t(columns_) * rows_, -INFINITY) {}

    void sphere(Vec3 place, double radius, Colour colour) {
        const double size = radius * scale_;
        cover(place, radius, radius, [&](int x, int y, double across, double down) {
            const double facing = std::sqrt(1 - (across * across + down * down) / (size * size));
            paint(x, y, place[2] + facing * radius, colour, 0.45 + 0.55 * facing);
        });
    }

    void rectangle(Vec3 middle, double width, double height, Colour colour, double brightness) {
        cover(middle, width / 2, height / 2,
              [&](int x, int y, double, double) { paint(x, y, middle[2], colour, brightness); });
    }

private:
    /// Visits the pixels of a rectangle, each with its offset in pixels from the middle.
    template <class Visit>
    void cover(Vec3 middle, double halfWidth, double halfHeight, Visit visit) const {
        const double x0 = middle[0] * scale_, y0 = rows_ - middle[1] * scale_;
        const double dx = halfWidth * scale_, dy = halfHeight * scale_;
        for (int y = int(std::max(0.0, y0 - dy)); y <= std::min(rows_ - 1.0, y0 + dy); ++y)
            for (int x = int(std::max(0.0, x0 - dx)); x <= std::min(columns_ - 1.0, x0 + dx); ++x) {
                visit(x, y, x - x0, y - y0);
            }
    }

    /// A depth that is NaN paints nothing.
    void paint(int x, int y, double depth, Colour colour, double brightness) {
        double& nearest = nearest_[size_t(y) * columns_ + x];
        if (!(depth > nearest)) return;
        nearest = depth;
        set(x, y, colour, brightness);
    }

    double scale_;
    int columns_, rows_;
    std::vector<double> nearest_;
};

const Picture::Colour ASLEEP_COLOUR{0.45, 0.62, 0.85}, AWAKE_COLOUR{0.93, 0.76, 0.45}, BALL_COLOUR{0.85, 0.2, 0.15};
