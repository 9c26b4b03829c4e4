package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/coreos/go-systemd/v22/dbus"

	"nodediag/pkg/report"
)

// dbusPatience is generous: systemd answers in milliseconds unless it is hung.
const dbusPatience = 3 * time.Second

// UnitStates asks systemd about the units that exist among names.
func UnitStates(ctx context.Context, names []string) ([]report.Unit, error) {
	ctx, cancel := context.WithTimeout(ctx, dbusPatience)
	defer cancel()
	type answer struct {
		units []report.Unit
		err   error
	}
	done := make(chan answer, 1)
	// The library's handshake ignores its context.
	go func() {
		units, err := askSystemd(ctx, names)
		done <- answer{units, err}
	}()
	select {
	case a := <-done:
		return a.units, a.err
	case <-ctx.Done():
		return nil, errors.New("no answer in time")
	}
}

func askSystemd(ctx context.Context, names []string) (units []report.Unit, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("nodediag's own error: %v", failure)
		}
	}()
	// As root the library falls back on systemd's private socket, which must not override a bus that was named.
	connect := dbus.NewWithContext
	if os.Getenv("DBUS_SYSTEM_BUS_ADDRESS") != "" {
		connect = dbus.NewSystemConnectionContext
	}
	conn, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	for _, name := range names {
		properties, err := conn.GetAllPropertiesContext(ctx, name)
		if err != nil {
			return units, err
		}
		text := func(key string) string {
			value, _ := properties[key].(string)
			return value
		}
		stamp := func(key string) time.Time {
			if micros, _ := properties[key].(uint64); micros != 0 {
				return time.UnixMicro(int64(micros)).UTC()
			}
			return time.Time{}
		}
		restarts, _ := properties["NRestarts"].(uint32)
		if text("LoadState") != "not-found" {
			units = append(units, report.Unit{
				Name: name, Active: text("ActiveState"), Sub: text("SubState"), Result: text("Result"), Restarts: int(restarts),
				Changed: stamp("StateChangeTimestamp"), Exited: stamp("ExecMainExitTimestamp"),
			})
		}
	}
	return units, nil
}
