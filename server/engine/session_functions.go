package engine

import (
	"net/netip"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// connectionFunctions tell about the session's connection.
var connectionFunctions = []function.Function{
	sessionFact("pg_backend_pid", "The session's pid in pg_stat_activity.", "pg_backend_pid() > 0", types.Integer,
		func(s *Session) types.Value { return bigint(int64(s.ID())) }),
	sessionFact("inet_client_addr", "The client's IP address, or NULL without a connection.",
		"inet_client_addr() IS DISTINCT FROM '0.0.0.0'", types.Inet, func(s *Session) types.Value { return hostOf(s.client.Address) }),
	sessionFact("inet_client_port", "The client's port, or NULL without a connection.",
		"inet_client_port() IS DISTINCT FROM 0", types.Integer, func(s *Session) types.Value { return portOf(s.client.Address) }),
	sessionFact("inet_server_addr", "The IP address that the client reached, or NULL without a connection.",
		"inet_server_addr() IS DISTINCT FROM '0.0.0.0'", types.Inet, func(s *Session) types.Value { return hostOf(s.client.ServerAddress) }),
	sessionFact("inet_server_port", "The port that the client reached, or NULL without a connection.",
		"inet_server_port() IS DISTINCT FROM 0", types.Integer, func(s *Session) types.Value { return portOf(s.client.ServerAddress) }),
}

func hostOf(end netip.AddrPort) types.Value {
	return when(end.IsValid(), types.NewText(end.Addr().String()))
}
func portOf(end netip.AddrPort) types.Value { return when(end.IsValid(), bigint(int64(end.Port()))) }

// sessionFact declares a function without arguments, whose example is true.
func sessionFact(name, description, example string, result types.Type, of func(*Session) types.Value) function.Function {
	kernel := func(call function.Call) (function.Kernel, error) {
		value := of(call.Session.Host.(*statement).session)
		return func(_ []*vector.Vector, rows int, out *vector.Vector) error {
			for range rows {
				out.AppendValue(value)
			}
			return nil
		}, nil
	}
	return function.Function{
		Name: name, Usage: name + "()", Description: description, Example: example, Gives: "t",
		Overloads: []function.Overload{{Signature: function.Takes(result), Kernel: kernel}},
	}
}

var (
	cancelBackend    = signalling("pg_cancel_backend", "Cancels a session's statement.", (*Engine).Cancel)
	terminateBackend = signalling("pg_terminate_backend", "Closes a session's connection.", (*Engine).Terminate)
)

func signalling(name, description string, signal func(*Engine, Client, int32) (bool, error)) function.Function {
	kernel := func(call function.Call) (function.Kernel, error) {
		st := call.Session.Host.(*statement)
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			for row := range rows {
				id := args[0].Value(row).Int()
				found, err := signal(st.engine, st.session.client, int32(id))
				if err != nil {
					return err
				}
				out.AppendValue(types.NewBool(found))
				if !found {
					st.warn(sqlerr.Warning, "there is no session with pid %d", id)
				}
			}
			return nil
		}, nil
	}
	return function.Function{
		Name: name, Usage: name + "(pid)", Description: description + " False if there is no such session.", Volatile: true,
		Example: name + "(0)", Gives: "f",
		Overloads: []function.Overload{{Signature: function.Takes(types.Boolean, types.Integer), Kernel: kernel}},
	}
}
