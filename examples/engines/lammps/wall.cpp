// The wall that retains a deep bed is pulled away, and the bed runs out over a rough floor.
#include "tool.hpp"

const Bed BED{"wall", 2.4, 0.4, 10400};
constexpr double FLOOR_LENGTH = 5.0, PULL_SPEED = 3.0, PULL_SECONDS = 0.75, FLOW_SECONDS = 1.75;
constexpr Vec3 HALF{0.05, 0.3, 0.5};
const Vec3 START{BED.length + HALF[0], BED.width / 2, HALF[2]};

static Figures collapse(int seed, const Mode& mode) {
    const auto world = World::cached(World::nameOf(BED, seed), [&](World& empty) {
        empty.fill(FLOOR_LENGTH, BED.width, pour(BED, seed, 0.02), roughFloor(FLOOR_LENGTH, BED.width, seed));
        const Tool wall(empty, Tool::BOX, HALF, START);
        empty.settle(0.9);
    });
    Tool wall(*world, Tool::BOX, HALF, START);
    wall.drive = [&] { wall.velocity = {wall.time < PULL_SECONDS ? PULL_SPEED : 0, 0, 0}; };
    const Stopwatch watch;
    SleepRound sleep(wall, *world, mode);
    world->run(FLOW_SECONDS);
    const double seconds = watch.seconds();

    const std::vector<Sphere> spheres = world->spheres();
    std::vector<double> past;
    for (int id = 0; id < BED.count; ++id) {
        if (spheres[id].center[0] > BED.length) past.push_back(spheres[id].center[0] - BED.length);
    }
    std::sort(past.begin(), past.end());
    // The farthest grains are strays, so the run-out is the distance that holds 95% of the spilled ones.
    const double runOut = past.empty() ? 0 : past[past.size() * 95 / 100];
    return sleep.with({{"seconds", seconds}, {"spilled", double(past.size())}, {"run_out", runOut}});
}

int main(int count, char** words) {
    return lammpsMain(count, words, "preset", [](Study& study) {
        study.run(collapse, [](const Runs& sleeping, const Runs& dynamic) {
            Figures report;
            for (const char* key : {"run_out", "spilled"}) sleeping.compare(dynamic, key, report);
            return report;
        });
    });
}
