// Describes the MuJoCo that the host is built with to the library, which steps it without being linked to it.
#ifndef TALUS_MUJOCO_SYMBOLS_HPP
#define TALUS_MUJOCO_SYMBOLS_HPP

#include <mujoco/mjxmacro.h>
#include <mujoco/mujoco.h>

#include <cstddef>
#include <type_traits>
#include <vector>

#include "../../talus.h"

static_assert(mjVERSION_HEADER >= 3011000, "Talus needs MuJoCo 3.11 or later");

// MuJoCo exports these for its own Python package, which catches errors through them.
extern "C" MJAPI mjfLogHandler _mjPRIVATE_setTlsLogHandler(mjfLogHandler handler);
extern "C" MJAPI mjfLogHandler _mjPRIVATE_getGlobalLogHandler();

namespace talus::detail::mujoco {

template <class Member>
constexpr size_t ITEM_SIZE = sizeof(std::remove_all_extents_t<std::remove_pointer_t<Member>>);

inline const std::vector<talus_mujoco_symbol>& symbols() {
    static const std::vector<talus_mujoco_symbol> all = [] {
        std::vector<talus_mujoco_symbol> list;
#define TALUS_MEMBER(owner, name) \
    list.push_back({#owner "." #name, offsetof(owner, name), ITEM_SIZE<decltype(owner::name)>});
#define TALUS_VALUE(name) {#name, size_t(name), 0}
#pragma push_macro("X")
#pragma push_macro("XNV")
#undef X
#undef XNV
#define XNV X
#define X(name) TALUS_MEMBER(mjModel, name)
        MJMODEL_SIZES X(opt)
#undef X
#define X(type, name, rows, columns) TALUS_MEMBER(mjModel, name)
        MJMODEL_POINTERS
#undef X
#define X(type, name, rows, columns) TALUS_MEMBER(mjData, name)
        MJDATA_POINTERS MJDATA_ARENA_POINTERS
#undef X
#define X(name) TALUS_MEMBER(mjData, name)
        X(time) X(pstack) X(pbase) X(ncon) X(ne) X(nf) X(nefc) X(nJ)
#undef X
#define X(name) TALUS_MEMBER(mjOption, name)
        X(timestep) X(gravity) X(integrator) X(cone) X(disableflags) X(enableflags)
#undef X
#define X(name) TALUS_MEMBER(mjContact, name)
        X(dist) X(pos) X(frame) X(friction) X(solref) X(solimp) X(dim) X(geom) X(geom1) X(geom2) X(flex) X(efc_address)
        TALUS_MEMBER(mjLogMessage, level) TALUS_MEMBER(mjLogMessage, subject)
#undef X
#undef XNV
#pragma pop_macro("XNV")
#pragma pop_macro("X")
        list.insert(list.end(), {
            {"mjContact", sizeof(mjContact), 0}, {"mjNBIAS", mjNBIAS, 0}, {"mjNSENS", mjNSENS, 0},
            TALUS_VALUE(mj_sensorPos), TALUS_VALUE(mj_sensorVel),
            TALUS_VALUE(mjDSBL_CONSTRAINT), TALUS_VALUE(mjDSBL_CONTACT), TALUS_VALUE(mjDSBL_DAMPER),
            TALUS_VALUE(mjDSBL_EULERDAMP), TALUS_VALUE(mjDSBL_SENSOR), TALUS_VALUE(mjENBL_SLEEP),
            TALUS_VALUE(mjCONE_ELLIPTIC), TALUS_VALUE(mjCNSTR_CONTACT_ELLIPTIC), TALUS_VALUE(mjBIAS_AFFINE),
            TALUS_VALUE(mjSTAGE_VEL), TALUS_VALUE(mjSENS_RANGEFINDER), TALUS_VALUE(mjSENS_CONTACT),
            TALUS_VALUE(mjSTATE_INTEGRATION), TALUS_VALUE(mjSTATE_FULLPHYSICS), TALUS_VALUE(mjOBJ_BODY),
            TALUS_VALUE(mjOBJ_GEOM), TALUS_VALUE(mjOBJ_SITE), TALUS_VALUE(mjJNT_HINGE),
            TALUS_VALUE(mjPROJ_PERSPECTIVE), TALUS_VALUE(mjLOG_ERROR), TALUS_VALUE(mj_step1),
            TALUS_VALUE(mj_step2), TALUS_VALUE(mj_kinematics), TALUS_VALUE(mj_fwdActuation),
            TALUS_VALUE(mj_fwdAcceleration), TALUS_VALUE(mj_rnePostConstraint),
            TALUS_VALUE(mj_makeConstraint), TALUS_VALUE(mj_island), TALUS_VALUE(mj_projectConstraint),
            TALUS_VALUE(mj_referenceConstraint), TALUS_VALUE(mj_resetData), TALUS_VALUE(mj_forwardSkip),
            TALUS_VALUE(mj_isSparse), TALUS_VALUE(mj_id2name), TALUS_VALUE(mj_stateSize),
            TALUS_VALUE(mj_getState), TALUS_VALUE(mj_setState), TALUS_VALUE(mj_addContact),
            TALUS_VALUE(mj_ray), TALUS_VALUE(mj_rayMesh), TALUS_VALUE(mju_rayGeom),
            TALUS_VALUE(_mjPRIVATE_setTlsLogHandler), TALUS_VALUE(_mjPRIVATE_getGlobalLogHandler),
        });
#undef TALUS_VALUE
#undef TALUS_MEMBER
        return list;
    }();
    return all;
}

}  // namespace talus::detail::mujoco

#endif
