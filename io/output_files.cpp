#include "io/output_files.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <ranges>
#include <thread>

#include <fcntl.h>
#include <glib.h>
#include <semaphore.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace flinch::io {
namespace {

class OpenFile {
public:
    /// `name` is for errors.
    OpenFile(const std::string& path, int mode, Path name)
        : name_(std::move(name)), descriptor_(open(path.c_str(), mode | O_CLOEXEC)) {
        check(descriptor_ >= 0);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() { close(descriptor_); }

    /// Takes the owner, permissions, access list and users' attributes of the file at `path`. False if the
    /// owner cannot be given.
    [[nodiscard]] bool take_rights_of(const std::string& path, const struct stat& model) const {
        if (fchown(descriptor_, model.st_uid, model.st_gid) != 0) return false;
        // Some file systems have none of the rest.
        constexpr std::size_t most_bytes = 1 << 16;
        std::string names(most_bytes, '\0');
        std::string value(most_bytes, '\0');
        names.resize(std::max<ssize_t>(listxattr(path.c_str(), names.data(), names.size()), 0));
        for (const auto letters : std::views::split(names, '\0')) {
            const std::string name(std::from_range, letters);
            if (name != "system.posix_acl_access" && !name.starts_with("user.")) continue;
            const ssize_t size = getxattr(path.c_str(), name.c_str(), value.data(), value.size());
            if (size >= 0) fsetxattr(descriptor_, name.c_str(), value.data(), size, 0);
        }
        fchmod(descriptor_, model.st_mode);
        return true;
    }

    /// Space is claimed first, so that a full disk leaves the old content whole.
    void copy_from(const OpenFile& source) const {
        const off_t size = lseek(source.descriptor_, 0, SEEK_END);
        check(fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP);
        for (off_t done = 0; done < size;)
            check(sendfile(descriptor_, source.descriptor_, &done, size - done) > 0);
        check(ftruncate(descriptor_, size) == 0);
    }

    void flush() const { check(fsync(descriptor_) == 0); }

private:
    void check(bool has_worked) const {
        if (!has_worked) throw system_failure(name_, "write");
    }

    Path name_;
    int descriptor_;
};

}  // namespace

/// Removes unfinished files when a signal comes, and then lets the signal do what it would have done. It
/// has a thread of its own, since the program may be deep in an encoder or waiting on a pipe.
class OutputFiles::Janitor {
public:
    /// Held while files are made, renamed or removed.
    std::mutex mutex;
    std::vector<OutputFiles*> unfinished;

    static Janitor& instance() {
        static auto* const janitor = new Janitor;  // Its thread outlives main.
        return *janitor;
    }

    /// Needs the mutex.
    void obey_signal() {
        const int number = pending.exchange(0);
        if (number == 0) return;
        for (OutputFiles* output : unfinished) {
            output->discard();
            static_cast<void>(std::fprintf(stderr, "%sflinch: %s: interrupted, so nothing was written\n",
                                           isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "",
                                           output->name_.c_str()));
        }
        static_cast<void>(std::signal(number, previous_.at(number)));
        static_cast<void>(std::raise(number));
    }

private:
    Janitor() {
        sem_init(&alarm, 0, 0);
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A size limit then shows as a failed write.
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
            previous_.at(number) = std::signal(number, [](int received) {
                pending = received;
                sem_post(&alarm);  // NOLINT(bugprone-signal-handler): POSIX allows it.
            });
            if (previous_.at(number) == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
        }
        std::thread([this] {
            while (true) {
                sem_wait(&alarm);
                const std::lock_guard lock(mutex);
                obey_signal();
            }
        }).detach();
    }

    static inline std::atomic<int> pending = 0;
    static inline sem_t alarm;
    std::array<void (*)(int), NSIG> previous_{};
};

OutputFiles::OutputFiles(Path name) : name_(std::move(name)) {
    const std::lock_guard lock(Janitor::instance().mutex);
    Janitor::instance().unfinished.push_back(this);
}

OutputFiles::~OutputFiles() {
    const std::lock_guard lock(Janitor::instance().mutex);
    Janitor::instance().obey_signal();
    discard();
    std::erase(Janitor::instance().unfinished, this);
}

Path OutputFiles::add(const Path& path) {
    const Path destination = check_writable(path);
    File file{destination.parent_path() / ".flinch-XXXXXX", destination};
    const std::lock_guard lock(Janitor::instance().mutex);
    const int descriptor = g_mkstemp_full(file.temporary.data(), O_WRONLY, exists(destination) ? 0600 : 0666);
    if (descriptor < 0) throw system_failure(path, "write");
    close(descriptor);
    return files_.emplace_back(std::move(file)).temporary;
}

void OutputFiles::write(const Path& path, std::string_view bytes) {
    std::FILE* const file = std::fopen(add(path).c_str(), "r+b");
    if (file == nullptr) throw system_failure(path, "write");
    const int error = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
    if (std::fclose(file) != 0 || error != 0) throw system_failure(path, "write", error != 0 ? error : errno);
}

void OutputFiles::commit() {
    for (auto& [temporary, destination, must_copy] : files_) {
        struct stat existing{};
        if (stat(destination.c_str(), &existing) != 0) continue;
        const OpenFile file(temporary, O_WRONLY, destination);
        must_copy = !file.take_rights_of(destination, existing);
        file.flush();  // So that a crash cannot leave neither version.
    }

    // Ctrl-C also stops the program that feeds a pipe, whose end must not pass for the input's.
    const std::lock_guard lock(Janitor::instance().mutex);
    Janitor::instance().obey_signal();
    for (const auto& [temporary, destination, must_copy] : files_) {
        if (must_copy) {
            const OpenFile file(destination, O_WRONLY, destination);
            file.copy_from(OpenFile(temporary, O_RDONLY, destination));
            file.flush();
            unlink(temporary.c_str());
        } else if (std::rename(temporary.c_str(), destination.c_str()) != 0) {
            throw system_failure(destination, "write");
        }
    }
    files_.clear();
    std::erase(Janitor::instance().unfinished, this);
}

void OutputFiles::discard() {
    for (const File& file : files_) unlink(file.temporary.c_str());
}

void write_file(const Path& path, std::string_view bytes) {
    OutputFiles output(path);
    output.write(path, bytes);
    output.commit();
}

}  // namespace flinch::io
