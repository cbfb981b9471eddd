// What names.cpp asserts. A later release may add members at a struct's end, optional arguments and
// overloads, and may change a type for one that converts.
#pragma once

#include <type_traits>
#include <utility>

template <class Signature, class Callable>
constexpr bool kIsCallableAs = false;
template <class Result, class... Arguments, class Callable>
constexpr bool kIsCallableAs<Result(Arguments...), Callable> =
    std::is_invocable_r_v<Result, Callable, Arguments...>;

template <class Struct, class... Fields>
constexpr bool kStartsWith = requires {
  Struct{std::declval<Fields>()...};
};

struct Unrelated {};

#define CALLER(callee) \
  decltype([](auto&&... a) -> decltype(callee(static_cast<decltype(a)>(a)...)) { throw 0; })

// By its qualified name, and after `using namespace`.
#define FUNCTION(name, ...)                                          \
  static_assert(kIsCallableAs<__VA_ARGS__, CALLER(released::name)>); \
  static_assert(kIsCallableAs<__VA_ARGS__, CALLER(name)>)

// Also by argument-dependent lookup alone: the unrelated overload hides all the others.
#define ADL_FUNCTION(name, ...)                            \
  namespace adl {                                          \
  void name(Unrelated);                                    \
  static_assert(kIsCallableAs<__VA_ARGS__, CALLER(name)>); \
  }                                                        \
  FUNCTION(name, __VA_ARGS__)

#define METHOD(Class, name, ...) \
  static_assert(kIsCallableAs<__VA_ARGS__, CALLER(std::declval<Class&>().name)>)

#define FIELD(Struct, name, ...)                                              \
  static_assert(std::is_convertible_v<decltype(Struct::name), __VA_ARGS__> && \
                std::is_convertible_v<__VA_ARGS__, decltype(Struct::name)>)

#define AGGREGATE(...) static_assert(kStartsWith<__VA_ARGS__>)
#define CONSTRUCTOR(...) static_assert(std::is_constructible_v<__VA_ARGS__>)
#define NAME(name)      \
  namespace named {     \
  using released::name; \
  }                     \
  static_assert(true)
