// A library that is loaded with dlopen gets each thread's local data from malloc, and glibc ends the process if that
// fails. So the library's own threads take theirs as they start, when there is room, and a lent one touches none.
#include <talus.hpp>

#include "check.hpp"

#if defined(__GLIBC__) && defined(__x86_64__)
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <atomic>
#include <filesystem>
#include <thread>

namespace {

// The library that this program is linked with has its data made along with each thread, so this loads a copy.
constexpr char COPY[] = "./loaded_threads_library.so";
void* const library = [] {
    Dl_info linked{};
    dladdr(talus_version(), &linked);
    std::filesystem::copy_file(linked.dli_fname, COPY, std::filesystem::copy_options::overwrite_existing);
    return dlopen(COPY, RTLD_NOW);
}();
#define LOADED(name) reinterpret_cast<decltype(&name)>(dlsym(library, #name))

bool hasLocalData() {
    const auto look = [](dl_phdr_info* it, size_t, void*) {
        return int(std::strcmp(it->dlpi_name, COPY) == 0 && it->dlpi_tls_data != nullptr);
    };
    return dl_iterate_phdr(look, nullptr);
}

std::atomic<int> threadsEnded, threadsWithData;

template <class Call>
void checkItsThreads(Call call, bool areItsOwn = true) {
    threadsEnded = threadsWithData = 0;
    call();
    CHECK(threadsEnded > 0 && threadsWithData == (areItsOwn ? threadsEnded.load() : 0) && hasLocalData());
}

struct Piles {
    Piles() {
        const talus::FieldOptions options(16, 16, 0.05);
        const double point[]{0.4, 0.4, 1};
        for (talus_field*& field : fields) {
            CHECK_OK(LOADED(talus_field_create)(&options, nullptr, &field));
            CHECK_OK(LOADED(talus_field_pour)(field, point, 0.01, 0, nullptr));
        }
        CHECK_OK(talus_batch_init(&batch, sizeof batch));
        batch.fields = fields, batch.field_count = std::size(fields);
    }
    ~Piles() {
        for (talus_field* field : fields) LOADED(talus_field_destroy)(field);
    }
    talus_status step() { return LOADED(talus_batch_step)(&batch, nullptr, nullptr, nullptr, 0.01, nullptr); }

    talus_field* fields[8];
    talus_batch batch;
};

}  // namespace

// Looks at each thread as it ends.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                              void* argument) noexcept {
    using Start = std::pair<void* (*)(void*), void*>;
    const auto watched = [](void* given) {
        const std::unique_ptr<Start> start(static_cast<Start*>(given));
        void* result = start->first(start->second);
        ++threadsEnded, threadsWithData += hasLocalData();
        return result;
    };
    const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return real(thread, attributes, watched, new Start(run, argument));
}

TEST(the_threads_of_a_batch_take_their_local_data) {
    Piles piles;
    checkItsThreads([&] {
        CHECK_OK(LOADED(talus_threads_create)(4, &piles.batch.threads));
        CHECK_OK(piles.step());
        CHECK_OK(LOADED(talus_threads_destroy)(piles.batch.threads));
    });
    checkItsThreads([&] { CHECK_OK(LOADED(talus_field_step_batch)(piles.fields, 8, nullptr, 0, 0.01, 4, nullptr)); });
}

TEST(a_lent_thread_needs_no_local_data) {
    Piles piles;
    piles.batch.lend = [](void*, talus_task task, void* context, size_t) {
        return std::thread(task, context).join(), 0;
    };
    checkItsThreads([&] { CHECK_OK(piles.step()); }, false);
}

TEST(the_threads_of_the_multigrid_take_their_local_data) {
    talus::FieldOptions options(640, 640, 0.05);
    options.order = TALUS_ORDER_MULTIGRID, options.threads = 2, options.max_iterations = 1;
    std::vector<double> ridges(640);
    for (size_t x = 0; x < ridges.size(); x += 2) ridges[x] = 1;
    const talus_array heights = talus::array(ridges.data(), 0);
    talus_field* field = nullptr;
    CHECK_OK(LOADED(talus_field_create)(&options, &heights, &field));
    checkItsThreads([&] { CHECK_OK(LOADED(talus_field_step)(field, 0.01, nullptr)); });
    LOADED(talus_field_destroy)(field);
}

TEST(a_callers_data_is_there_before_its_first_error) {
    const auto destroy = LOADED(talus_field_destroy);
    std::thread([&] { CHECK(!hasLocalData() && destroy(nullptr) == TALUS_OK && hasLocalData()); }).join();
}
#else
TEST(an_empty_batch_is_accepted) { CHECK_OK(talus_field_step_batch(nullptr, 0, nullptr, 0, 0.01, 2, nullptr)); }
#endif
