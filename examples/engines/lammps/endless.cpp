// The wheel of the `wheel` scene rolls 10 m over a site of 100 × 100 m, on grains that an exchange makes ahead of it
// and turns back into soil behind it. It is then set down at its start, for a second lap.
#include "endless/picture.hpp"
#include "endless/waking.hpp"
#include "endless/wheel.hpp"

constexpr const char* USAGE =
    "options:\n"
    "  --seed N          of the packing, and of the fully dynamic bed (default 1)\n"
    "  --halo M          the sleep halo, in metres (default 0.27)\n"
    "  --margin M        how far to the side of the wheel grains may wake (default 0.4)\n"
    "  --depth M         how far under it they may (default 0.35)\n"
    "  --steps N         time steps in an update (default 32)\n"
    "  --reuse           take the fully dynamic run from the cache, with the time that it took then\n"
    "  --picture FILE    draw the second lap from above, as a PNG\n"
    "  --waking          only wake new grains to that depth with no tool, on level ground and on a slope\n"
    "  --small           a short check, with no fully dynamic run, that fails if a promise is broken";

struct Settings {
    explicit Settings(const std::vector<std::string>& words) {
        const std::map<std::string, double*> lengths{
            {"--halo", &reach.halo}, {"--margin", &reach.margin}, {"--depth", &reach.depth}};
        for (size_t k = 0; k < words.size(); ++k) {
            const bool hasValue = k + 1 < words.size();
            if (words[k] == "--reuse") reuse = true;
            else if (words[k] == "--waking") waking = true;
            else if (words[k] == "--small") small = true;
            else if (words[k] == "--picture" && hasValue) picture = words[++k];
            else if (words[k] == "--steps" && hasValue) reach.stepsPerUpdate = Study::counting(words[++k]);
            else if (words[k] == "--seed" && hasValue) reach.seed = Study::counting(words[++k]);
            else if (!lengths.count(words[k]) || !hasValue)
                throw std::invalid_argument("cannot use '" + words[k] + "'\n" + USAGE);
            else *lengths.at(words[k]) = Study::number(words[k + 1]), ++k;
        }
    }

    Reach reach;
    bool reuse = false, waking = false, small = false;
    std::string picture;
};

void print(std::FILE* stream, const std::string& mode, const Figures& figures) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) printFigures(stream, mode, figures);
}

void require(bool holds, const std::string& promise) {
    if (!holds) throw std::runtime_error("failed: " + promise);
}

/// The wheel on the site, with what is watched as it goes.
class Journey {
public:
    explicit Journey(const Reach& reach) : site(reach), wheel(site.world, {}) {
        site.grains.arm(reach.stepsPerUpdate, [this] {
            updating_ = Stopwatch();
            return std::vector{wheel.volume()};
        });
        // This runs straight after the adapter's hook, so the time is that of the exchange, its controller and its
        // callbacks.
        talus::lammps::Hooks& watch = talus::lammps::Hooks::add(site.world.lmp, "watch");
        watch.afterMove = [this] {
            if (updating_) updateSeconds += std::exchange(updating_, std::nullopt)->seconds();
        };
        watch.afterRebuild = [this] { mostGrains = std::max(mostGrains, double(site.world.lmp.atom->natoms)); };
    }

    struct Leg {
        double drag, secondsPerMetre;
    };

    /// Rolls on, and lets the field settle what has come back to it.
    Leg roll(double metres, double curvature = 0) {
        const Stopwatch watch;
        const double drag = wheel.roll(metres, curvature);
        site.field.step(metres / Pass::SPEED);
        const double taken = watch.seconds();
        seconds += taken;
        worstDrift = std::max(worstDrift, std::abs(double(site.drift())));
        const talus_exchange_stats stats = site.grains.exchange().stats();
        print(stderr, "leg",
              {{"to", wheel.distance},
               {"drag", drag},
               {"seconds_per_metre", taken / metres},
               {"grains", stats.grain_count},
               {"awake", stats.awake_count},
               {"update_share", updateSeconds / seconds}});
        return {drag, taken / metres};
    }

    /// The `wheel` scene's pass from a point of the surface. It gives the drag over the level stretch.
    double startAt(Vec3 start, double curvature = 0) {
        const Stopwatch watch;
        wheel.liftTo(start);
        wheel.sink();
        seconds += watch.seconds();
        return roll(Reference::MEASURED, curvature).drag;
    }

    /// Holds the wheel over the stretch that a `Rut` covers, and measures the grains that are made there.
    Rut surveyGrains(Vec3 start, double level = 0) {
        wheel.liftTo(start + Vec3{Rut::FROM + Rut::ALONG * Rut::SPACING / 2, 0, Wheel::DEPTH});
        site.world.run(0.1);
        return Rut::of(site.world.spheres(), start, level);
    }

    /// Turns the grains back into soil, and counts the field alone.
    void finish() {
        site.grains.release();
        require(site.world.lmp.atom->natoms == 0, "release deletes every grain");
        worstDrift = std::max(worstDrift, std::abs(double(site.drift())));
    }

    Site site;
    Wheel wheel;
    double seconds = 0, updateSeconds = 0, mostGrains = 0, worstDrift = 0;

private:
    std::optional<Stopwatch> updating_;
};

void wakeOnSlopes(int seed, double radius, double seconds) {
    for (double degrees : {0, 15}) {
        // Other seeds also meet other heights of the packing.
        Figures figures = wakeOn(degrees, 0.23 * (seed - 1), seed, radius, seconds);
        figures["degrees"] = degrees;
        print(stdout, "waking", figures);
        require(figures["surface_moved_rms"] < 0.5, "the surface moves by under half a radius");
        require(figures["highest_rise"] < 0.5 && figures["grains_thrown"] == 0, "no grain leaves the surface");
        require(figures["awake"] > 100 && figures["mass_drift"] == 0, "grains wake, and no mass drifts");
    }
}

void checkBriefly(const Settings& settings) {
    wakeOnSlopes(settings.reach.seed, 0.2, 0.15);
    Journey journey({0.06, 0.1, 0.1, settings.reach.seed});
    const double drag = journey.startAt({}, 1);
    const talus_exchange_stats stats = journey.site.grains.exchange().stats();
    require(stats.grains_removed > 0 && stats.grain_count == journey.site.world.lmp.atom->natoms, "atoms come and go");
    journey.finish();
    const double rut = journey.site.field.heights(Site::rectOf({0.36, 0.02, 0}, {0.38, 0.04, 0}))[0];
    print(stdout, "small", {{"mass_drift", journey.worstDrift}, {"drag", drag}, {"rut_height", rut}});
    require(journey.worstDrift == 0, "no mass drifts");
    require(drag > 100 && rut < -Wheel::DEPTH / 2, "the wheel meets the grains, and leaves a rut in the field");
}

void crossTheSite(const Settings& settings) {
    const Reference dynamic = Reference::of(settings.reach.seed, settings.reuse);
    Journey journey(settings.reach);
    Wheel& wheel = journey.wheel;
    // A heap grows ahead of the wheel and raises its drag, so each stretch is compared with the same one of the dynamic
    // run.
    const double drag = journey.startAt({}), toFirstMetre = 1 - wheel.distance;
    const double intoSecond = Reference::FURTHER - toFirstMetre;
    const Journey::Leg first = journey.roll(toFirstMetre), early = journey.roll(intoSecond),
                       rest = journey.roll(1 - intoSecond);
    const double laterDrag = (first.drag * toFirstMetre + early.drag * intoSecond) / Reference::FURTHER;
    const double secondMetre = early.secondsPerMetre * intoSecond + rest.secondsPerMetre * (1 - intoSecond);
    // A quarter turn takes the fifth and the sixth metre.
    std::vector<Journey::Leg> straight;
    for (int metre = 3; metre <= 10; ++metre) {
        if (metre == 5 || metre == 6) journey.roll(1, PI / 4);
        else straight.push_back(journey.roll(1));
    }
    double steadyDrag = 0;
    for (const Journey::Leg& leg : straight) steadyDrag += leg.drag / double(straight.size());
    Figures report{{"distance", wheel.distance},
                   {"drag_dynamic", dynamic.drag},
                   {"later_drag", laterDrag},
                   {"later_drag_dynamic", dynamic.laterDrag},
                   {"later_drag_error", laterDrag / dynamic.laterDrag - 1},
                   {"steady_drag", steadyDrag},
                   {"late_cost", straight.back().secondsPerMetre / secondMetre},
                   {"speed_up", dynamic.secondsPerMetre * wheel.distance / journey.seconds},
                   {"update_share", journey.updateSeconds / journey.seconds}};

    Rut rut;
    const Vec3 corner{Rut::FROM, -Rut::HALF_WIDTH, 0}, size{Rut::ALONG * Rut::SPACING, Rut::ACROSS * Rut::SPACING, 0};
    journey.site.field.readHeights(Site::rectOf(corner, corner + size), talus::buffer(rut.heights.data(), Rut::ALONG));
    report["rut_error_mm"] = 1000 * rut.distanceTo(dynamic.rut);
    report["rut_depth_mm"] = 1000 * rut.depth();
    report["rut_depth_dynamic_mm"] = 1000 * dynamic.rut.depth();

    // The grains' tops stand higher than the field's surface, by as much as they do on untouched ground.
    const double level = journey.surveyGrains({-10, -10, 0}).mean();
    const Rut found = journey.surveyGrains({}, level);
    report["second_lap_rut_error_mm"] = 1000 * found.distanceTo(dynamic.rut);
    report["second_lap_rut_depth_mm"] = 1000 * found.depth();

    // The scene's stretch is six grains long, so one pass is a matter of luck. Three more are made on untouched ground.
    std::vector<double> drags{drag};
    for (double y : {-20, -30, -40}) drags.push_back(journey.startAt({y, y, 0}));
    report["drag"] = std::accumulate(drags.begin(), drags.end(), 0.0) / double(drags.size());
    report["drag_error"] = report["drag"] / dynamic.drag - 1;
    for (double each : drags) {
        const double error = each / dynamic.drag - 1;
        if (std::abs(error) > std::abs(report["drag_error_worst"])) report["drag_error_worst"] = error;
    }

    journey.startAt({});
    report["second_lap_drag"] = journey.roll(Reference::FURTHER).drag;
    if (!settings.picture.empty()) drawFromAbove(journey.site, {-0.8, -1.1, 0}, {6.4, 2.4, 0}, settings.picture);
    report["grains_thrown"] = double(journey.site.grains.exchange().stats().grains_thrown);
    journey.finish();
    const talus_exchange_stats stats = journey.site.grains.exchange().stats();
    report["remainder_kg"] = double(stats.remainder) * stats.mass_unit;
    report["mass_drift"] = journey.worstDrift;
    report["most_grains"] = journey.mostGrains;
    print(stdout, "endless", report);
}

int main(int count, char** words) {
    MPI_Init(&count, &words);
    int code = 0;
    try {
        const Settings settings({words + 1, words + count});
        if (settings.small) checkBriefly(settings);
        else if (settings.waking) wakeOnSlopes(settings.reach.seed, settings.reach.depth, 0.6);
        else crossTheSite(settings);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        code = 1;
    }
    MPI_Finalize();
    return code;
}
