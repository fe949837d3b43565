// A picture that saves itself as an uncompressed PNG, so that the demos need no library.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

class Picture {
public:
    /// Red, green and blue, from 0 to 1.
    using Colour = std::array<double, 3>;

    Picture(int width, int height, Colour background = {1, 1, 1})
        : width_(width), height_(height), rows_(size_t(height) * (1 + 3 * width), '\0') {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x) set(x, y, background);
    }

    /// Row 0 is the top. A place outside the picture is ignored.
    void set(int x, int y, Colour colour, double brightness = 1) {
        if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
        // Each row starts with a byte that says "not filtered".
        char* pixel = &rows_[size_t(y) * (1 + 3 * width_) + 1 + 3 * x];
        for (double channel : colour) *pixel++ = char(uint8_t(255 * std::clamp(channel * brightness, 0.0, 1.0) + 0.5));
    }

    void save(const std::string& path) const {
        const std::string eightBitRgb("\x08\x02\0\0\0", 5);
        std::ofstream file(path, std::ios::binary);
        file << "\x89PNG\r\n\x1a\n"
             << chunk("IHDR", bigEndian(width_) + bigEndian(height_) + eightBitRgb) << chunk("IDAT", zlibStored(rows_))
             << chunk("IEND", "");
        if (!file.flush()) throw std::runtime_error("cannot write " + path);
    }

private:
    static std::string bigEndian(uint32_t value) {
        return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
    }

    static std::string chunk(const std::string& type, const std::string& data) {
        uint32_t crc = ~0u;
        for (uint8_t byte : type + data) {
            crc ^= byte;
            for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
        }
        return bigEndian(uint32_t(data.size())) + type + data + bigEndian(~crc);
    }

    static std::string zlibStored(const std::string& data) {
        std::string stream = "\x78\x01";
        for (size_t start = 0; start < data.size(); start += 0xFFFF) {
            const size_t size = std::min<size_t>(0xFFFF, data.size() - start);
            stream += {char(start + size == data.size()), char(size), char(size >> 8), char(~size), char(~size >> 8)};
            stream.append(data, start, size);
        }
        uint32_t sum = 1, sumOfSums = 0;
        for (uint8_t byte : data) sum = (sum + byte) % 65521, sumOfSums = (sumOfSums + sum) % 65521;
        return stream + bigEndian(sumOfSums << 16 | sum);
    }

    int width_, height_;
    std::string rows_;
};
