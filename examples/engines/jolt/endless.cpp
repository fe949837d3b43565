// A ball is dropped on real terrain and towed over it, with no ground in Jolt but an endless bed. Halfway it is dropped
// again. It prints its figures as JSON, and fails if the ball sticks or passes the rim, or any mass drifts.
#include "endless_world.hpp"  // First, as Jolt requires.

#include <filesystem>

#include "../../demo/bed_picture.hpp"
#include "../common/drop.hpp"
#include "../common/raster.hpp"

constexpr double CELL = 0.025;
/// The ground reaches this far, in metres, to each side of the path and past its ends.
constexpr double BORDER = 2;
/// The tow pulls toward its speed within this many seconds, with at most this many times the ball's weight.
constexpr double TOW_LAG = 0.05, STRONGEST_TOW = 2;
constexpr JPH::uint MOST_BODIES = 30000;

struct Arguments {
    std::string raster = std::string(std::getenv("TALUS_ROOT")) + "/../shared/data/lidar_hills_501.asc";
    std::string picture = std::string(std::getenv("TALUS_ROOT")) + "/out/jolt_endless.png";
    double distance = 20, drop = 2, speed = 1, halo = 0.15, east = 0.5, north = 0.5, heading = 0;

    explicit Arguments(const std::vector<std::string>& words) {
        const std::map<std::string, std::string*> paths{{"--raster", &raster}, {"--picture", &picture}};
        const std::map<std::string, double*> numbers{{"--distance", &distance}, {"--drop", &drop}, {"--speed", &speed},
                                                     {"--halo", &halo},         {"--east", &east}, {"--north", &north},
                                                     {"--heading", &heading}};
        for (size_t k = 0; k < words.size(); k += 2) {
            const bool hasValue = k + 1 < words.size();
            if (hasValue && paths.count(words[k])) *paths.at(words[k]) = words[k + 1];
            else if (hasValue && numbers.count(words[k])) *numbers.at(words[k]) = Study::number(words[k + 1]);
            else throw std::invalid_argument("cannot use '" + words[k] + "'\n" + USAGE);
        }
        if (!(distance > 0 && distance <= 500 && drop >= 0 && drop <= 20 && speed >= 0.01 && speed <= 20)) {
            throw std::invalid_argument(std::string("--distance, --drop or --speed is out of range\n") + USAGE);
        }
    }

    static constexpr const char* USAGE =
        "options:\n"
        "  --raster FILE      an ESRI ASCII raster (default ../shared/data/lidar_hills_501.asc)\n"
        "  --east F, --north F  where the path starts, as shares of the raster's sides (default 0.5)\n"
        "  --heading DEGREES  from east toward north (default 0)\n"
        "  --distance M       up to 500 (default 20)\n"
        "  --drop M           the height of both drops, up to 20 (default 2)\n"
        "  --speed M/S        from 0.01 to 20 (default 1)\n"
        "  --halo M           (default 0.15)\n"
        "  --picture FILE     (default out/jolt_endless.png)";
};

/// A strip of the raster along the path, which starts at the origin and runs along x. Jolt's positions are single
/// precision, so heights too are taken from the start.
static talus::Field resample(const Arguments& arguments) {
    const Raster raster(arguments.raster);
    talus::FieldOptions options(uint32_t((arguments.distance + 2 * BORDER) / CELL), uint32_t(2 * BORDER / CELL), CELL);
    options.origin_x = options.origin_y = -BORDER;
    talus::setUpAxis(options, talus::UpAxis::Y);
    const double cos = std::cos(arguments.heading * PI / 180), sin = std::sin(arguments.heading * PI / 180);
    const double east = arguments.east * raster.length(), north = arguments.north * raster.width();
    std::vector<double> heights;
    for (uint32_t row = 0; row < options.height; ++row)
        for (uint32_t column = 0; column < options.width; ++column) {
            const double x = column * CELL - BORDER, y = row * CELL - BORDER;
            heights.push_back(raster.at(east + x * cos - y * sin, north + x * sin + y * cos) - raster.at(east, north));
            if (std::isnan(heights.back())) throw std::invalid_argument("the path leaves the raster's data");
        }
    return talus::Field(options, talus::array(heights.data(), options.width));
}

/// How far the ball's lowest point is above the centre of the highest rim grain under it. With none it is -1.
static double heightOverRim(const Sphere& ball, const std::vector<Sphere>& grains, const talus::Exchange& exchange) {
    const auto states = exchange.grainStates();
    double highest = -INFINITY;
    for (size_t k = 0; k < grains.size(); ++k) {
        const auto [x, y, z] = grains[k].center;
        const bool isUnder = std::hypot(x - ball.center[0], y - ball.center[1]) < ball.radius;
        if (isUnder && states[k] == talus::Exchange::GrainState::RIM) highest = std::max(highest, z);
    }
    return std::isinf(highest) ? -1 : ball.center[2] - ball.radius - highest;
}

/// Pulls toward the path and its speed, parallel to the ground, which rises by `slope` along x. A level pull would bury
/// the ball in a steep bank. It is free to sink and to turn.
static void tow(JPH::Body& ball, double speed, double slope) {
    const JPH::Vec3 wanted(float(speed), 0, -ball.GetPosition().GetZ());
    JPH::Vec3 pull = (wanted - ball.GetLinearVelocity()) / float(TOW_LAG);
    pull.SetY(pull.GetX() * float(slope));
    ball.AddForce(pull * float(BALL_MASS * std::min(1.0, STRONGEST_TOW * GRAVITY / pull.Length())));
}

static Figures roll(const Arguments& arguments) {
    talus::Field field = resample(arguments);
    field.settle();
    const talus::Field untouched = field.clone();
    const auto groundAt = [&](const Point& at) { return untouched.heightAt({at[0], 0, at[1]}); };
    talus::SleepOptions sleep = talus::SleepOptions::accurate();
    sleep.halo = arguments.halo;
    talus::Exchange exchange(field, talus::ExchangeOptions(SMALLEST_RADIUS, LARGEST_RADIUS), sleep);
    const double clearance = BALL_RADIUS + LARGEST_RADIUS;
    EndlessWorld world(MOST_BODIES, {{0, 0, groundAt({}) + clearance + arguments.drop}, BALL_RADIUS}, BALL_MASS);
    talus::JoltExchangePool pool(world.system, EndlessWorld::grainSettings());
    const int64_t massAtStart = world.recountMass(field, exchange);

    Figures figures{{"least_height_over_rim", INFINITY}};
    const auto keepMost = [&](const char* key, double value) { figures[key] = std::max(figures[key], value); };
    const auto weigh = [&] {
        keepMost("mass_drift", double(std::abs(world.recountMass(field, exchange) - massAtStart)));
    };
    const double landingTime = std::sqrt(2 * arguments.drop / GRAVITY) + 0.2;
    double time = 0, droppedAt = 0, exchangeSeconds = 0;
    Sphere ball = EndlessWorld::sphereOf(*world.ball);
    const double stuckTime = 2 * landingTime + 1.5 * arguments.distance / arguments.speed + 1;
    while (ball.center[0] < arguments.distance && figures["least_height_over_rim"] > 0 && time < stuckTime) {
        if (droppedAt == 0 && ball.center[0] > arguments.distance / 2) {
            const Point lifted{ball.center[0], ball.center[1], groundAt(ball.center) + clearance + arguments.drop};
            world.system.GetBodyInterface().SetPosition(world.ball->GetID(), EndlessWorld::toJolt(lifted),
                                                        JPH::EActivation::Activate);
            droppedAt = time;
        }
        const double slope = (groundAt({ball.center[0] + 0.1, ball.center[1], 0}) - groundAt(ball.center)) / 0.1;
        const bool hasLanded = time - droppedAt > landingTime;
        tow(*world.ball, hasLanded ? arguments.speed : 0, hasLanded ? slope : 0);
        keepMost("steepest_degrees", std::atan(std::abs(slope)) * 180 / PI);
        const Stopwatch watch;
        exchange.update(pool, {talus::JoltPool::volumeOf(*world.ball)}, EndlessWorld::TIME_STEP);
        field.step(EndlessWorld::TIME_STEP);
        exchangeSeconds += watch.seconds();
        world.step();
        figures["seconds"] += watch.seconds();
        time += EndlessWorld::TIME_STEP;

        ball = EndlessWorld::sphereOf(*world.ball);
        const double overRim = heightOverRim(ball, world.spheres(pool), exchange);
        figures["least_height_over_rim"] = std::min(figures["least_height_over_rim"], overRim);
        keepMost("deepest_sinkage", groundAt(ball.center) + ball.radius - ball.center[2]);
        keepMost("fastest_fall", -world.ball->GetLinearVelocity().GetY());
        keepMost("most_grains", double(pool.size()));
        // A ball that rolls along x turns about -z.
        figures["rolled"] -= world.ball->GetAngularVelocity().GetZ() * BALL_RADIUS * EndlessWorld::TIME_STEP;
        weigh();
    }

    std::filesystem::create_directories(std::filesystem::absolute(arguments.picture).parent_path());
    BedView{ball.center[0] - 3.2, -0.9, 4.2, 1.8}.draw(field, exchange, world.spheres(pool), ball, arguments.picture);
    figures["distance"] = ball.center[0];
    figures["climb"] = groundAt(ball.center);
    figures["talus_share"] = exchangeSeconds / figures["seconds"];
    figures["awake_share"] = exchange.sleepStats().mean_awake_share;
    figures["grains_made"] = double(exchange.stats().grains_added);
    figures["grains_thrown"] = double(exchange.stats().grains_thrown);
    exchange.release(pool);
    weigh();
    return figures;
}

int main(int count, char** words) {
    try {
        const Arguments arguments({words + 1, words + count});
        const Figures figures = roll(arguments);
        printFigures(stdout, "endless", figures);
        const bool hasArrived = figures.at("distance") >= arguments.distance;
        return !hasArrived || figures.at("mass_drift") != 0 || figures.at("least_height_over_rim") <= 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
