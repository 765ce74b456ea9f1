// The addon: four functions, through which every request of wire/protocol.txt passes. Requests and
// replies go through buffers that both sides keep, so a call takes no arguments and makes no
// object.
#include <list>

#include "base/limits.h"
#include "node/event_loop_mailbox.h"
#include "summary/calendar.h"
#include "wire/service.h"

namespace rockchuck::node {
namespace {

// One for each time that the wrapper is loaded: by a thread, a bundle, or a test runner that
// resets its modules.
class Bridge {
public:
  explicit Bridge(const Napi::CallbackInfo& info)
      : make_error_(Napi::Persistent(info[0].As<Napi::Function>())),
        mailbox_(info.Env(), info[1].As<Napi::Function>()), service_(mailbox_) {
    // Hooks run newest first, so the handles' threads end while the mailbox still works.
    info.Env().AddCleanupHook([this] { service_.close_all(); });
  }

  void attach(const Napi::CallbackInfo& info) {
    auto numbers = info[0].As<Napi::Float64Array>();
    auto text = info[1].As<Napi::Uint16Array>();
    auto reply = info[2].As<Napi::Float64Array>();
    numbers_ = {numbers.Data(), numbers.ElementLength()};
    text_ = {reinterpret_cast<const char16_t*>(text.Data()), text.ElementLength()};
    reply_numbers_ = {reply.Data(), reply.ElementLength()};
    for (size_t i = 0; i < buffers_.size(); ++i) {
      buffers_[i] = Napi::Persistent(info[i].As<Napi::Object>());
    }
  }

  void submit(const Napi::CallbackInfo& info) {
    const size_t numbers =
        std::min<size_t>(info[0].As<Napi::Number>().Uint32Value(), numbers_.size());
    service_.submit(
        {numbers_.first(numbers), text_.substr(0, info[1].As<Napi::Number>().Uint32Value())});
    mailbox_.expect(info.Env());
  }

  void deliver_warnings(const Napi::CallbackInfo& /*info*/) { mailbox_.deliver_warnings(); }

  // A plain callback: a CallbackInfo costs as much as a tenth of a query.
  static napi_value call(napi_env env, napi_callback_info info) {
    void* self = nullptr;
    napi_get_cb_info(env, info, nullptr, nullptr, nullptr, &self);
    try {
      return static_cast<Bridge*>(self)->answer(env);
    } catch (...) {
      static_cast<Bridge*>(self)->throw_into(env, Failure::current());
      return nullptr;
    }
  }

private:
  napi_value answer(Napi::Env env) {
    constexpr size_t kKeptUnits = size_t{1} << 17;
    if (reply_.numbers.capacity() + reply_.text.capacity() > kKeptUnits) reply_ = {};
    reply_.clear();
    service_.call({numbers_, text_}, reply_);
    if (reply_.numbers.size() <= reply_numbers_.size()) {
      std::ranges::copy(reply_.numbers, reply_numbers_.begin());
      return reply_.text.empty() ? nullptr : napi_value(text_of(env, reply_));
    }
    Napi::Array both = Napi::Array::New(env, 2);
    both[0U] = numbers_of(env, reply_);
    both[1U] = text_of(env, reply_);
    return both;
  }

  void throw_into(Napi::Env env, const Failure& failure) {
    try {
      napi_throw(env,
                 make_error_.Call({Napi::String::New(env, std::string(name_of(failure.code))),
                                   Napi::String::New(env, failure.message),
                                   failure.entry
                                       ? Napi::Number::New(env, static_cast<double>(*failure.entry))
                                       : env.Undefined()}));
    } catch (const Napi::Error&) {
      return; // The thread is being terminated, and nobody can be told.
    }
  }

  Napi::FunctionReference make_error_;
  std::array<Napi::ObjectReference, 3> buffers_;
  std::span<const double> numbers_;
  std::u16string_view text_;
  std::span<double> reply_numbers_;
  wire::Reply reply_;
  EventLoopMailbox mailbox_;
  wire::Service service_;
};

Napi::Object stated_limits(Napi::Env env) {
  Napi::Object object = Napi::Object::New(env);
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, size_t>>{
           {"documentBytes", limits::kDocumentBytes},
           {"valueDepth", limits::kValueDepth},
           {"eraMs", summary::Calendar::kEraMs},
           {"fields", limits::kFields},
           {"nameBytes", limits::kNameBytes},
           {"keyBytes", limits::kKeyBytes},
           {"keyParts", limits::kKeyParts},
           {"metaBytes", limits::kMetaBytes},
           {"queryBytes", limits::kQueryBytes},
           {"clauses", limits::kClauses},
           {"nesting", limits::kNesting}}) {
    object[name] = static_cast<double>(value);
  }
  return object;
}

Napi::Value connect(const Napi::CallbackInfo& arguments) {
  const Napi::Env env = arguments.Env();
  Bridge* bridge = &env.GetInstanceData<std::list<Bridge>>()->emplace_back(arguments);
  Napi::Object connection = Napi::Object::New(env);
  const auto bind = [&](const char* name, void (Bridge::*method)(const Napi::CallbackInfo&)) {
    connection[name] = Napi::Function::New(
        env, [bridge, method](const Napi::CallbackInfo& info) { (bridge->*method)(info); }, name);
  };

  bind("attach", &Bridge::attach);
  bind("submit", &Bridge::submit);
  bind("deliverWarnings", &Bridge::deliver_warnings);
  napi_value call = nullptr;
  napi_create_function(env, "call", NAPI_AUTO_LENGTH, Bridge::call, bridge, &call);
  connection["call"] = call;
  return connection;
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new std::list<Bridge>());
  exports["connect"] = Napi::Function::New(env, connect, "connect");
  exports["limits"] = stated_limits(env);
  return exports;
}

} // namespace
} // namespace rockchuck::node

using rockchuck::node::initialize;
NODE_API_MODULE(rockchuck, initialize)
