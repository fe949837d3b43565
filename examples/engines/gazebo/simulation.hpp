// A Gazebo server in this process, driven and watched as a user would: through its topics and its models' poses.
#pragma once

#include <gz/msgs/image.pb.h>

#include <atomic>
#include <fstream>
#include <gz/sim/Server.hh>
#include <gz/sim/System.hh>
#include <gz/sim/Util.hh>
#include <gz/transport/Node.hh>
#include <thread>

inline std::string readFile(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// Replaces the text from `first` to the end of the next `last`.
inline std::string replaced(std::string text, const std::string& first, const std::string& last,
                            const std::string& with = "") {
    const size_t start = text.find(first), end = text.find(last, start);
    if (end == std::string::npos) throw std::runtime_error("the world has no " + first);
    return text.replace(start, end + last.size() - start, with);
}

inline std::string withAdded(const std::string& world, const std::string& elements) {
    return replaced(world, "</world>", "</world>", elements + "</world>");
}

inline std::string soilPlugin(const std::string& settings = "") {
    return "<plugin filename='talus-gazebo-soil' name='talus::gazebo::Soil'>" + settings + "</plugin>";
}

/// Messages travel on other threads.
inline void waitUntil(const std::function<bool()>& isSo, const std::string& what) {
    for (int tries = 0; !isSo(); ++tries) {
        if (tries == 30000) throw std::runtime_error("waited in vain for " + what);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

class Simulation {
public:
    Simulation(const std::string& world, double timeStep) : dt_(timeStep), server_(configOf(world)) {
        server_.AddSystem(watcher_);
        server_.SetUpdatePeriod({});
    }

    void run(double seconds) {
        const auto start = std::chrono::steady_clock::now();
        server_.Run(true, uint64_t(std::lround(seconds / dt_)), false);
        spent_ += std::chrono::steady_clock::now() - start, simulated_ += seconds;
    }
    /// The server takes a step to see the request, and another to carry it out.
    void reset() { server_.ResetAll(), server_.RunOnce(true), server_.RunOnce(true); }
    void remove(const std::string& model) { server_.RequestRemoveEntity(model); }

    double time() const { return watcher_->time.count(); }
    /// Over real time, in all runs so far.
    double speed() const { return simulated_ / spent_.count(); }
    gz::math::Pose3d pose(const std::string& name) const {
        const auto found = gz::sim::entitiesFromScopedName(name, *watcher_->world);
        if (found.empty()) throw std::runtime_error("the world has no " + name);
        return gz::sim::worldPose(*found.begin(), *watcher_->world);
    }
    size_t entityCount() const { return watcher_->world->EntityCount(); }

    /// It returns once the message is being delivered, so that a busy machine does not delay it by many steps.
    template <class Message>
    void send(const std::string& topic, const Message& message) {
        auto& publisher = publishers_[topic];
        if (!publisher) publisher = node.Advertise<Message>(topic);
        const auto hasCome = std::make_shared<std::atomic<bool>>(false);
        gz::transport::Node listener;
        listener.Subscribe(topic, std::function([hasCome](const Message&) { *hasCome = true; }));
        publisher.Publish(message);
        waitUntil([&] { return hasCome->load(); }, topic);
    }

    gz::transport::Node node;

private:
    struct Watcher : gz::sim::System, gz::sim::ISystemUpdate, gz::sim::ISystemReset {
        void Update(const gz::sim::UpdateInfo& info, gz::sim::EntityComponentManager& entities) override {
            world = &entities, time = info.simTime;
        }
        void Reset(const gz::sim::UpdateInfo& info, gz::sim::EntityComponentManager&) override { time = info.simTime; }
        const gz::sim::EntityComponentManager* world = nullptr;
        std::chrono::duration<double> time{};
    };

    static gz::sim::ServerConfig configOf(const std::string& world) {
        gz::sim::ServerConfig config;
        config.SetSdfString(world), config.SetHeadlessRendering(true);
        return config;
    }

    double dt_, simulated_ = 0;
    std::chrono::duration<double> spent_{};
    std::shared_ptr<Watcher> watcher_ = std::make_shared<Watcher>();
    gz::sim::Server server_;
    std::map<std::string, gz::transport::Node::Publisher> publishers_;
};

/// Runs on a little, and gives a topic's first message from after the call.
template <class Message>
Message next(Simulation& simulation, const std::string& topic) {
    struct Box {
        std::mutex mutex;
        std::optional<Message> message;
    };
    const auto box = std::make_shared<Box>();
    const double from = simulation.time();
    gz::transport::Node listener;
    listener.Subscribe(topic, std::function([box, from](const Message& message) {
        const std::lock_guard lock(box->mutex);
        const double time = double(message.header().stamp().sec()) + 1e-9 * message.header().stamp().nsec();
        if (time > from && !box->message) box->message = message;
    }));
    // This is long enough for every topic here, so the world moves on by the same amount each time.
    simulation.run(0.1);
    waitUntil([&] { return std::lock_guard(box->mutex), box->message.has_value(); }, topic);
    const std::lock_guard lock(box->mutex);
    return *box->message;
}

/// An image of floats, such as the soil's heights.
struct Heights {
    explicit Heights(const gz::msgs::Image& image) : width(image.width()), values(image.data().size() / sizeof(float)) {
        std::memcpy(values.data(), image.data().data(), image.data().size());
        for (const auto& entry : image.header().data()) {
            if (entry.value_size() > 0) header[entry.key()] = std::atof(entry.value(0).c_str());
        }
    }

    /// At the nearest sample.
    double at(double x, double y) const {
        const auto sample = [&](double along) { return size_t(std::lround(along / header.at("cell_size"))); };
        return values.at(sample(y - header.at("origin_y")) * width + sample(x - header.at("origin_x")));
    }
    double lowest() const { return *std::min_element(values.begin(), values.end()); }
    double highest() const { return *std::max_element(values.begin(), values.end()); }

    size_t width;
    std::vector<float> values;
    std::map<std::string, double> header;
};

inline Heights heightsOf(Simulation& simulation, const std::string& world) {
    return Heights(next<gz::msgs::Image>(simulation, "/world/" + world + "/soil/heights"));
}
