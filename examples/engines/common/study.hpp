// Runs a scene fully dynamic and with sleep, from the same settled states, and reports the differences as JSON.
#pragma once

#include <talus/sleep.hpp>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <sstream>

#include "bed.hpp"

/// A way to run a scene. Without options it is fully dynamic.
using Mode = std::optional<talus::SleepOptions>;
using Figures = std::map<std::string, double>;

/// One line of JSON.
inline void printFigures(std::FILE* stream, const std::string& mode, const Figures& figures) {
    std::fprintf(stream, "{\"mode\": \"%s\"", mode.c_str());
    for (const auto& [key, value] : figures) std::fprintf(stream, ", \"%s\": %.5g", key.c_str(), value);
    std::fprintf(stream, "}\n");
    std::fflush(stream);
}

/// Counts processor time, which other programs on the machine distort less than the clock's.
struct Stopwatch {
    std::clock_t start = std::clock();
    double seconds() const { return double(std::clock() - start) / CLOCKS_PER_SEC; }
};

inline std::string cachePath(const std::string& name) {
    const char* folder = std::getenv("TALUS_CACHE");
    if (!folder) throw std::runtime_error("TALUS_CACHE is not set: start this through run.sh");
    return std::string(folder) + "/" + name;
}

/// What each seed's run measured. Every run has "seconds", and one with sleep has "awake_share".
struct Runs : std::vector<Figures> {
    double mean(const std::string& key) const {
        double sum = 0;
        for (const Figures& run : *this) sum += run.at(key);
        return sum / double(size());
    }

    double most(const std::string& key) const { return extreme(key, 1); }
    double range(const std::string& key) const { return extreme(key, 1) + extreme(key, -1); }

    /// The error of the bed where it is farthest from 0, with its sign.
    double worst(const std::function<double(size_t bed)>& error) const {
        double found = 0;
        for (size_t bed = 0; bed < size(); ++bed) found = std::max(found, error(bed), byMagnitude);
        return found;
    }

    /// Adds this mean and the dynamic one, and as fractions: their signed difference, the largest difference within
    /// one bed, and the dynamic runs' range.
    void compare(const Runs& dynamic, const std::string& key, Figures& report) const {
        report[key] = mean(key);
        report[key + "_dynamic"] = dynamic.mean(key);
        report[key + "_error"] = mean(key) / dynamic.mean(key) - 1;
        report[key + "_error_worst"] = worst([&](size_t bed) { return at(bed).at(key) / dynamic[bed].at(key) - 1; });
        report[key + "_spread"] = dynamic.range(key) / std::abs(dynamic.mean(key));
    }

private:
    static bool byMagnitude(double a, double b) { return std::abs(a) < std::abs(b); }

    double extreme(const std::string& key, double sign) const {
        double best = -INFINITY;
        for (const Figures& run : *this) best = std::max(best, sign * run.at(key));
        return best;
    }
};

class Study {
public:
    using Trial = std::function<Figures(int seed, const Mode&)>;
    using Summary = std::function<Figures(const Runs& sleeping, const Runs& dynamic)>;

    /// Runs a scene's `main`, and turns what it throws into a message and an exit code.
    static int main(int count, char** words, const std::string& defaultMode, const std::function<void(Study&)>& scene) {
        try {
            Study study({words + 1, words + count}, defaultMode);
            scene(study);
            return 0;
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
            return 1;
        }
    }

    /// Runs each seed fully dynamic, and prints a line for each on stdout.
    void measure(const std::function<Figures(int seed)>& trial) const {
        for (int seed = firstSeed_; seed < firstSeed_ + seeds_; ++seed) {
            Figures figures = trial(seed);
            figures["seed"] = seed;
            print(stdout, "dynamic", figures);
        }
    }

    /// Prints each run on stderr as it ends, then a line for each mode on stdout. An engine that has sleeping of its
    /// own gives `withOwnSleeping`, whose line comes first, as the mode "engine".
    void run(const Trial& trial, const Summary& summarise,
             const std::function<Figures(int seed)>& withOwnSleeping = nullptr) const {
        if (!sleep_) return measure([&](int seed) { return trial(seed, Mode()); });
        std::map<std::string, Runs> runs;
        std::vector<std::string> names = modes_;
        if (baseline_ && withOwnSleeping && ownSleeping_) names.insert(names.begin(), "engine");
        const std::vector<std::string> reported = names;
        if (baseline_) names.insert(names.begin(), "dynamic");
        for (int seed = firstSeed_; seed < firstSeed_ + seeds_; ++seed) {
            for (const std::string& name : names) {
                runs[name].push_back(name == "engine" ? withOwnSleeping(seed)
                                                      : trial(seed, name == "dynamic" ? Mode() : parseMode(name)));
                print(stderr, name + ", seed " + std::to_string(seed), runs[name].back());
            }
        }
        if (!baseline_) return;
        for (const std::string& name : reported) {
            Figures report = summarise(runs[name], runs["dynamic"]);
            report["speed_up"] = runs["dynamic"].mean("seconds") / runs[name].mean("seconds");
            report["speed_up_worst"] = 1 / runs[name].worst([&](size_t bed) {
                return runs[name][bed].at("seconds") / runs["dynamic"][bed].at("seconds");
            });
            report["awake_share_worst"] = runs[name].most("awake_share");
            report["awake_share"] = runs[name].mean("awake_share");
            if (runs[name][0].count("changed_share")) report["changed_share_worst"] = runs[name].most("changed_share");
            report["seeds"] = seeds_;
            print(stdout, name, report);
        }
    }

    static double number(const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (text.empty() || *end || !std::isfinite(value))
            throw std::invalid_argument("'" + text + "' is not a number");
        return value;
    }

    static int counting(const std::string& text) {
        const double value = number(text);
        if (value < 1 || value > 1e6 || value != std::floor(value))
            throw std::invalid_argument("'" + text + "' is not a whole number from 1 to 1000000");
        return int(value);
    }

    bool small = false;
    bool watchRelease = true;
    bool silent = false;

private:
    static constexpr const char* USAGE =
        "options:\n"
        "  --seeds N       beds to average over (default 3)\n"
        "  --first-seed N  the first of them (default 1)\n"
        "  --mode MODE     default, preset, specified, radius or wake_once, then any changes, as in preset:halo=0.2;\n"
        "                  may be repeated\n"
        "  --small         the drop in a small pool, for a quick try\n"
        "  --no-release    end the drag when the ball stops, without counting the grains that fall after release\n"
        "  --no-engine     skip the runs with Jolt's or Bullet's own sleeping\n"
        "  --no-sleep      only the fully dynamic runs, with a line for each\n"
        "  --no-baseline   skip the fully dynamic runs and the summary, for tuning";

    Study(const std::vector<std::string>& words, const std::string& defaultMode) {
        for (size_t k = 0; k < words.size(); ++k) {
            const bool hasValue = k + 1 < words.size();
            if (words[k] == "--small") small = true;
            else if (words[k] == "--no-release") watchRelease = false;
            else if (words[k] == "--no-engine") ownSleeping_ = false;
            else if (words[k] == "--no-sleep") sleep_ = false;
            else if (words[k] == "--no-baseline") baseline_ = false;
            else if (words[k] == "--seeds" && hasValue) seeds_ = counting(words[++k]);
            else if (words[k] == "--first-seed" && hasValue) firstSeed_ = counting(words[++k]);
            else if (words[k] == "--mode" && hasValue) modes_.push_back(words[++k]);
            else throw std::invalid_argument("cannot use '" + words[k] + "'\n" + USAGE);
        }
        if (modes_.empty()) modes_.push_back(defaultMode);
        for (const std::string& name : modes_) talus::GranularPoolSleepController{parseMode(name)};
    }

    static talus::SleepOptions parseMode(const std::string& name) {
        using Options = talus::SleepOptions;
        const std::map<std::string, double Options::*> fields{{"halo", &Options::halo},
                                                              {"speedThreshold", &Options::speedThreshold},
                                                              {"contactMargin", &Options::contactMargin},
                                                              {"wedgeAngle", &Options::wedgeAngle},
                                                              {"wedgeLean", &Options::wedgeLean},
                                                              {"impactSpeed", &Options::impactSpeed},
                                                              {"supportShift", &Options::supportShift}};
        std::istringstream parts(name);
        std::string part;
        std::getline(parts, part, ':');
        Options options;
        if (part == "preset") options = Options::accurate();
        else if (part == "specified") options = Options::specified();
        else if (part == "radius") options.policy = talus::SleepPolicy::RADIUS;
        else if (part == "wake_once") options.policy = talus::SleepPolicy::WAKE_ONCE;
        else if (part != "default") throw std::invalid_argument("'" + part + "' is not a mode\n" + USAGE);
        while (std::getline(parts, part, ':')) {
            const std::string key = part.substr(0, part.find('='));
            const double value = number(part.substr(part.find('=') + 1));
            if (key == "quietSteps") options.quietSteps = int64_t(std::clamp(value, -1.0, 1e10));
            else if (key == "batchUpdates") options.batchUpdates = uint32_t(std::clamp(value, 0.0, 1e9));
            else if (fields.count(key)) options.*fields.at(key) = value;
            else throw std::invalid_argument("'" + key + "' is not an option that a mode can change");
        }
        return options;
    }

    void print(std::FILE* stream, const std::string& mode, const Figures& figures) const {
        if (!silent) printFigures(stream, mode, figures);
    }

    int seeds_ = 3, firstSeed_ = 1;
    bool baseline_ = true, sleep_ = true, ownSleeping_ = true;
    std::vector<std::string> modes_;
};
