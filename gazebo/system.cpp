// The system that a world names in its SDF.
#include <gz/plugin/Register.hh>
#include <gz/sim/System.hh>
#include <gz/sim/components/World.hh>
#include <gz/sim/rendering/Events.hh>

#include "camera_view.hpp"
#include "marker_view.hpp"
#include "topics.hpp"

namespace talus::gazebo {
namespace {

/// Says when something is due, at a rate in simulated time.
class Pace {
public:
    explicit Pace(double rate) : rate_(rate) {}

    bool isDue(std::chrono::duration<double> time) {
        const double beat = std::floor(time.count() * rate_ + 1e-9);
        return rate_ > 0 && std::exchange(lastBeat_, beat) != beat;
    }

private:
    double rate_, lastBeat_ = -1;
};

/// All that a reset starts afresh.
struct Episode {
    Episode(const Settings& settings, Entities& world, gz::sim::EventManager& events)
        : field(settings.makeField(gravityIn(world))),
          soil(world, events, field, {}, settings.coupling),
          roster(settings, world, soil),
          drawing(settings.drawRate),
          publishing(settings.publishRate) {
        roster.update();
    }

    static double gravityIn(const Entities& world) {
        const gz::math::Vector3d gravity = detail::gazebo::gravityOf(world);
        if (gravity.Z() >= 0) throw std::invalid_argument("the world's <gravity> must point down z");
        return gravity.Length();
    }

    Field field;
    GazeboSoil soil;
    Roster roster;
    Surfaces surfaces{field};
    Pace drawing, publishing;
};

}  // namespace

class Soil : public gz::sim::System,
             public gz::sim::ISystemConfigure,
             public gz::sim::ISystemConfigurePriority,
             public gz::sim::ISystemUpdate,
             public gz::sim::ISystemReset {
public:
    ~Soil() override {
        if (episode_) episode_->soil.abandonWorld();
    }

    /// Controllers act in `PreUpdate`, so with this `Update` comes between all of them and the physics.
    PriorityType ConfigurePriority() override { return gz::sim::systems::kPrePhysicsPriority; }

    void Configure(const Entity& owner, const std::shared_ptr<const sdf::Element>& plugin, Entities& world,
                   gz::sim::EventManager& events) override {
        events_ = &events;
        guarded([&] {
            if (!world.Component<gz::sim::components::World>(owner)) {
                throw std::invalid_argument("the plug-in belongs in a <world>, and not in a model");
            }
            Settings settings(*plugin);
            const std::string name = detail::gazebo::valueOf<gz::sim::components::Name>(world, owner);
            const std::string topic = settings.topic.empty() ? "/world/" + name + "/soil" : settings.topic;
            topics_.emplace(topic);
            if (settings.drawRate > 0) openViews(topic, settings.color);
            episode_.emplace(settings_.emplace(std::move(settings)), world, events);
            episode_->roster.warnOfUnusedNames();
        });
    }

    void Update(const gz::sim::UpdateInfo& info, Entities& world) override {
        if (!episode_) return;
        guarded([&] {
            Episode& now = *episode_;
            // A model may be spawned during a pause, and the physics takes it up at once.
            now.roster.update();
            if (!info.paused && info.dt.count() > 0) {
                now.soil.step(std::chrono::duration<double>(info.dt).count());
                for (const talus_rect& rect : now.soil.changes()) now.surfaces.touch(rect);
            }
            if (now.drawing.isDue(info.simTime)) {
                const Pieces changed = now.surfaces.takeChanges();
                cameras_->show(changed), markers_->show(changed);
            }
            if (now.publishing.isDue(info.simTime)) topics_->publish(world, now.field, now.soil, info.simTime);
        });
    }

    void Reset(const gz::sim::UpdateInfo&, Entities& world) override {
        if (settings_) guarded([&] { episode_.emplace(*settings_, world, *events_); });
    }

private:
    /// An exception would end the server.
    template <class Work>
    void guarded(Work work) {
        try {
            work();
        } catch (const std::exception& why) {
            gzerr << "Talus: the world has no soil: " << why.what() << "\n";
            episode_.reset();
        }
    }

    void openViews(const std::string& name, const gz::math::Color& color) {
        cameras_.emplace(color), markers_.emplace(name, color);
        connections_ = {events_->Connect<gz::sim::events::PreRender>([this] { cameras_->draw(); }),
                        events_->Connect<gz::sim::events::RenderTeardown>([this] { cameras_->release(); })};
    }

    gz::sim::EventManager* events_ = nullptr;
    std::optional<Settings> settings_;
    std::optional<Episode> episode_;
    std::optional<Topics> topics_;
    std::optional<CameraView> cameras_;
    std::optional<MarkerView> markers_;
    std::vector<gz::common::ConnectionPtr> connections_;
};

}  // namespace talus::gazebo

GZ_ADD_PLUGIN(talus::gazebo::Soil, gz::sim::System, gz::sim::ISystemConfigure, gz::sim::ISystemConfigurePriority,
              gz::sim::ISystemUpdate, gz::sim::ISystemReset)
