// The wheel's results as an SVG picture.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

struct Run {
    double slip, pull, theory, sinkage;
    int64_t massDrift;
    /// The heights across the bed behind the wheel.
    std::vector<double> rut;
};

class Chart {
public:
    using Points = std::vector<std::array<double, 2>>;
    struct Axis {
        const char* name;
        double low, high, step;
    };

    Chart(std::ostream& out, double left, Axis x, Axis y) : out_(out), left_(left), x_(x), y_(y) {
        for (double tick = x.low; tick <= x.high; tick += x.step) {
            line({{tick, y.low}, {tick, y.high}}, "#ddd", 1);
            text(across(tick), BOTTOM + 18, "middle", "#000") << tick << "</text>\n";
        }
        for (double tick = y.low; tick <= y.high; tick += y.step) {
            line({{x.low, tick}, {x.high, tick}}, tick == 0 ? "#888" : "#ddd", 1);
            text(left - 6, down(tick) + 4, "end", "#000") << tick << "</text>\n";
        }
        text(left + WIDTH / 2, BOTTOM + 38, "middle", "#000") << x.name << "</text>\n";
        text(left, BOTTOM - HEIGHT - 12, "start", "#000") << y.name << "</text>\n";
    }

    void line(const Points& points, const char* colour, double width) {
        out_ << "<polyline fill='none' stroke='" << colour << "' stroke-width='" << width << "' points='";
        for (const auto& [x, y] : points) out_ << across(x) << ',' << down(y) << ' ';
        out_ << "'/>\n";
    }

    void dots(const Points& points, const char* colour) {
        for (const auto& [x, y] : points) {
            out_ << "<circle r='4' fill='" << colour << "' cx='" << across(x) << "' cy='" << down(y) << "'/>\n";
        }
    }

    void legend(int row, const char* words, const char* colour) {
        text(left_ + WIDTH - 8, BOTTOM - 30 + 18 * row, "end", colour) << words << "</text>\n";
    }

private:
    static constexpr double WIDTH = 320, HEIGHT = 220, BOTTOM = 255;

    double across(double x) const { return left_ + WIDTH * (x - x_.low) / (x_.high - x_.low); }
    double down(double y) const { return BOTTOM - HEIGHT * (y - y_.low) / (y_.high - y_.low); }
    std::ostream& text(double x, double y, const char* anchor, const char* colour) {
        return out_ << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' fill='" << colour << "'>";
    }

    std::ostream& out_;
    double left_;
    Axis x_, y_;
};

/// Plots every run's pull, and the rut of one, whose heights are `cell` metres apart.
inline void plot(const std::vector<Run>& runs, const Run& shown, double cell, const std::filesystem::path& path) {
    std::ofstream out(path);
    out << "<svg xmlns='http://www.w3.org/2000/svg' width='790' height='305' font-family='sans-serif' font-size='13'>\n"
        << "<rect width='790' height='305' fill='#fff'/>\n";
    Chart::Points measured, theory, rut;
    for (const Run& run : runs) {
        measured.push_back({100 * run.slip, run.pull});
        theory.push_back({100 * run.slip, run.theory});
    }
    for (double height : shown.rut) {
        rut.push_back({100 * cell * (double(rut.size()) - double(shown.rut.size() / 2)), 1000 * height});
    }
    Chart pull(out, 50, {"Slip, %", 0, 60, 10}, {"Drawbar pull, N", -200, 400, 100});
    pull.line(theory, "#777", 2);
    pull.dots(measured, "#c0501a");
    pull.legend(0, "Talus in Bullet", "#c0501a");
    pull.legend(1, "Rigid-wheel theory", "#777");
    Chart(out, 445, {"Across the rut, cm", -30, 30, 10}, {"Ground behind the wheel, mm", -40, 80, 20}).line(rut, "#c0501a", 2);
    if (!(out << "</svg>\n").flush()) throw std::runtime_error("cannot write " + path.string());
}
