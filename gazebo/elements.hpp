// Reads the children of an SDF element strictly, since SDF itself checks nothing inside a plug-in.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <sdf/Element.hh>
#include <sstream>
#include <stdexcept>

namespace talus::gazebo {

inline std::string joined(const std::vector<std::string>& words) {
    std::string list;
    for (const std::string& word : words) list += (list.empty() ? "" : ", ") + word;
    return list;
}

class Elements {
public:
    explicit Elements(const sdf::Element& parent) : parent_(parent) {}

    std::vector<sdf::ElementPtr> all(const std::string& name) {
        known_.push_back(name);
        std::vector<sdf::ElementPtr> found;
        for (auto child = parent_.GetFirstElement(); child; child = child->GetNextElement()) {
            if (child->GetName() == name) found.push_back(child);
        }
        return found;
    }
    /// Null if there is none.
    sdf::ElementPtr one(const std::string& name) {
        const std::vector<sdf::ElementPtr> found = all(name);
        if (found.size() > 1) throw std::invalid_argument("<" + name + "> is given twice");
        return found.empty() ? nullptr : found[0];
    }

    static std::string textOf(const sdf::Element& element) {
        const std::string text = element.GetValue() ? sdf::trim(element.GetValue()->GetAsString()) : "";
        if (text.empty()) throw std::invalid_argument("<" + element.GetName() + "> is empty");
        return text;
    }
    std::optional<std::string> text(const std::string& name) {
        const sdf::ElementPtr element = one(name);
        return element ? std::optional(textOf(*element)) : std::nullopt;
    }

    template <size_t COUNT>
    std::optional<std::array<double, COUNT>> numbers(const std::string& name) {
        const std::optional<std::string> given = text(name);
        if (!given) return {};
        std::istringstream words(*given);
        words.imbue(std::locale::classic());
        std::array<double, COUNT> values;
        for (double& value : values) words >> value;
        if (words.fail() || !words.eof()) {
            refuse(name, *given, COUNT == 1 ? "a number" : std::to_string(COUNT) + " numbers");
        }
        return values;
    }
    double number(const std::string& name, double otherwise, double least = -HUGE_VAL, double most = HUGE_VAL) {
        const auto given = numbers<1>(name);
        if (!given) return otherwise;
        if (least <= (*given)[0] && (*given)[0] <= most) return (*given)[0];
        std::ostringstream range;
        range << "from " << least << " to " << most;
        refuse(name, *text(name), range.str());
    }
    uint32_t whole(const std::string& name, uint32_t otherwise, uint32_t least, uint32_t most) {
        const double value = number(name, otherwise, least, most);
        if (value != std::floor(value)) refuse(name, *text(name), "a whole number");
        return uint32_t(value);
    }
    /// The index of the word that is given.
    size_t choice(const std::string& name, const std::vector<std::string>& words) {
        const std::string word = text(name).value_or(words[0]);
        const auto found = std::find(words.begin(), words.end(), word);
        if (found == words.end()) refuse(name, word, "one of " + joined(words));
        return size_t(found - words.begin());
    }
    bool flag(const std::string& name) { return choice(name, {"false", "true", "0", "1"}) % 2; }

    /// Refuses a child that has not been asked for. Those with a prefix are Gazebo's own.
    void checkNoOthers() const {
        for (auto child = parent_.GetFirstElement(); child; child = child->GetNextElement()) {
            const std::string& name = child->GetName();
            if (name.find(':') != std::string::npos || std::count(known_.begin(), known_.end(), name)) continue;
            throw std::invalid_argument("<" + parent_.GetName() + "> takes no <" + name + ">, but only " +
                                        joined(known_));
        }
    }

private:
    [[noreturn]] static void refuse(const std::string& name, const std::string& given, const std::string& wanted) {
        throw std::invalid_argument("<" + name + "> is '" + given + "', and must be " + wanted);
    }

    const sdf::Element& parent_;
    std::vector<std::string> known_;
};

}  // namespace talus::gazebo
