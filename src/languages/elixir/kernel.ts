import { oneOf } from "../rules.ts";

/** What `Kernel` and its special forms give, then what ExUnit does, however a test's case template brings it in. */
export const isImplicit =
  oneOf(`abs alias! apply binary_part binary_slice binding bit_size byte_size ceil dbg def defdelegate
  defexception defguard defguardp defimpl defmacro defmacrop defmodule defoverridable defp defprotocol defstruct destructure
  div elem exit floor function_exported? get_and_update_in get_in hd inspect is_atom is_binary is_bitstring is_boolean
  is_exception is_float is_function is_integer is_list is_map is_map_key is_nil is_non_struct_map is_number is_pid is_port
  is_reference is_struct is_tuple length macro_exported? make_ref map_size match? max min node pop_in put_elem put_in raise
  rem reraise round self send spawn spawn_link spawn_monitor struct struct! super tap then throw tl to_charlist to_string
  to_timeout trunc tuple_size unquote unquote_splicing update_in var!
  assert assert_in_delta assert_raise assert_receive assert_received catch_error catch_exit catch_throw describe doctest
  doctest_file flunk on_exit refute refute_in_delta refute_receive refute_received setup setup_all start_link_supervised!
  start_supervised start_supervised! stop_supervised stop_supervised! test`);
