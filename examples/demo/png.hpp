// A picture that saves itself as a PNG.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#include "../third_party/stb_image_write.h"
#pragma GCC diagnostic pop

class Picture {
public:
    /// Red, green and blue, from 0 to 1.
    using Colour = std::array<double, 3>;

    Picture(int width, int height, Colour background = {1, 1, 1})
        : width_(width), height_(height), pixels_(size_t(height) * width * CHANNELS) {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x) set(x, y, background);
    }

    /// Row 0 is the top. A place outside the picture is ignored.
    void set(int x, int y, Colour colour, double brightness = 1) {
        if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
        uint8_t* pixel = &pixels_[(size_t(y) * width_ + x) * CHANNELS];
        for (double channel : colour) *pixel++ = uint8_t(255 * std::clamp(channel * brightness, 0.0, 1.0) + 0.5);
    }

    void save(const std::string& path) const {
        // stb's own file writer does not notice a full disk.
        std::ofstream file(path, std::ios::binary);
        const auto write = [](void* stream, void* bytes, int count) {
            static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
        };
        const bool isEncoded =
            stbi_write_png_to_func(write, &file, width_, height_, CHANNELS, pixels_.data(), CHANNELS * width_);
        if (!isEncoded || !file.flush()) throw std::runtime_error("cannot write " + path);
    }

private:
    static constexpr int CHANNELS = 3;

    int width_, height_;
    std::vector<uint8_t> pixels_;
};
