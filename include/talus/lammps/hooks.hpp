// Runs a program's own code inside LAMMPS's time step, without rebuilding LAMMPS.
#ifndef TALUS_LAMMPS_HOOKS_HPP
#define TALUS_LAMMPS_HOOKS_HPP

// Debian's LAMMPS headers lack their copy of fmt, and name a function that fmt 9 dropped. Nothing here calls it.
// Other builds bring their own copy, which must not be mixed with the system's.
#if !__has_include(<lammps/fmt/format.h>)
#include <fmt/format.h>
#if FMT_VERSION >= 90000
FMT_BEGIN_NAMESPACE
template <class... Arguments, class Format>
format_args make_args_checked(const Format&, const Arguments&...);
FMT_END_NAMESPACE
#endif
#endif

#include <lammps/fix.h>
#include <lammps/lammps.h>
#include <lammps/modify.h>

#include <functional>
#include <string>

namespace talus::lammps {

/// A fix made of callbacks. LAMMPS owns it: remove it with `unfix`.
class Hooks : public LAMMPS_NS::Fix {
public:
    using Hook = std::function<void()>;

    /// At the start of a run, between the set-up of the pair style and that of the neighbour list.
    Hook afterInit = [] {};
    /// After the atoms have moved, and before LAMMPS decides whether to rebuild its neighbour list.
    Hook afterMove = [] {};
    Hook beforeRebuild = [] {};
    Hook afterRebuild = [] {};
    Hook beforeForces = [] {};
    Hook afterForces = [] {};

    static Hooks& add(LAMMPS_NS::LAMMPS& lmp, const std::string& id) {
        (*lmp.modify->fix_map)["talus/hooks"] = [](LAMMPS_NS::LAMMPS* owner, int count, char** words) -> Fix* {
            return new Hooks(owner, count, words);
        };
        return *static_cast<Hooks*>(lmp.modify->add_fix(id + " all talus/hooks", 0));
    }

private:
    Hooks(LAMMPS_NS::LAMMPS* owner, int count, char** words) : Fix(owner, count, words) {
        force_reneighbor = 1;
        next_reneighbor = -1;
    }

    int setmask() override {
        using namespace LAMMPS_NS::FixConst;
        return POST_INTEGRATE | PRE_EXCHANGE | POST_NEIGHBOR | PRE_FORCE | POST_FORCE;
    }

    void init() override { afterInit(); }
    void post_integrate() override { afterMove(); }
    void setup_pre_exchange() override { beforeRebuild(); }
    void pre_exchange() override { beforeRebuild(); }
    void setup_post_neighbor() override { afterRebuild(); }
    void post_neighbor() override { afterRebuild(); }
    void setup_pre_force(int) override { beforeForces(); }
    void pre_force(int) override { beforeForces(); }
    void setup(int) override { afterForces(); }
    void post_force(int) override { afterForces(); }
};

}  // namespace talus::lammps

#endif
