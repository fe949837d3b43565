// Calls into the library: statuses as exceptions, outputs as values, and exceptions carried safely across callbacks.
#ifndef TALUS_ERROR_HPP
#define TALUS_ERROR_HPP

#include <exception>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../talus.h"

namespace talus {

/// Throws what a status stands for, with the library's message.
inline void check(talus_status status) {
    switch (status) {
        case TALUS_OK:
            return;
        case TALUS_ERROR_INVALID_ARGUMENT:
        case TALUS_ERROR_STALE_BODY:
        case TALUS_ERROR_BAD_SNAPSHOT:
            throw std::invalid_argument(talus_last_error());
        case TALUS_ERROR_OUT_OF_MEMORY:
            throw std::bad_alloc();
        case TALUS_ERROR_ALREADY_ARMED:
        case TALUS_ERROR_NOT_ARMED:
        case TALUS_ERROR_COUNT_CHANGED:
        case TALUS_ERROR_WRONG_POOL:
        case TALUS_ERROR_BUSY:
            throw std::logic_error(talus_last_error());
        case TALUS_ERROR_POOL_FULL:
            throw std::length_error(talus_last_error());
        default:
            throw std::runtime_error(talus_last_error());
    }
}

namespace detail {

/// Holds what a callback threw until the library has returned, since an exception must not cross it.
class CaughtException {
public:
    /// Runs a callback's body, and gives the value to return to the library.
    template <class Body>
    int32_t run(Body&& body) noexcept {
        try {
            std::forward<Body>(body)();
            return 0;
        } catch (...) {
            caught_ = std::current_exception();
            return 1;
        }
    }

    /// Rethrows what a callback threw, or else checks the call's status.
    void finish(talus_status status) const {
        if (caught_) std::rethrow_exception(caught_);
        check(status);
    }

private:
    std::exception_ptr caught_;
};

/// Gives a call an output struct that knows its size, and returns it.
template <class Struct, class Call>
Struct filledBy(Call&& call) {
    Struct out{};
    out.struct_size = sizeof out;
    check(call(&out));
    return out;
}

/// Repeats a call that lists items until there is room for them all.
template <class Item, class Call>
std::vector<Item> listedBy(Call&& call) {
    std::vector<Item> items;
    for (size_t count = 0;; items.resize(count)) {
        check(call(items.data(), items.size(), &count));
        if (count == items.size()) return items;
    }
}

}  // namespace detail
}  // namespace talus

#endif
