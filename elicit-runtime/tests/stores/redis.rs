//! Redis, as it restarts, stalls, evicts and fails over.

use std::env;

use redis::aio::ConnectionManager;

use crate::contract::{self, contract};
use crate::log::Log;
use crate::redis_server::Redis;
use crate::refunds::{Ledger, Replica, first_call, paid};

const STOCK: &[&str] = &[];
const DURABLE: &[&str] = &["--appendonly", "yes", "--appendfsync", "always"];

contract!(undisturbed, connection_manager().await);

async fn connection_manager() -> ConnectionManager {
    let client = redis::Client::open(env::var("TEST_REDIS").unwrap()).unwrap();
    client.get_connection_manager().await.unwrap()
}

async fn replica_on(redis: &Redis) -> (Ledger, Replica) {
    let ledger = Ledger::default();
    let replica = Replica::new(&ledger, redis.store().await).await;
    (ledger, replica)
}

#[tokio::test]
async fn a_restart_that_loses_everything_runs_nothing_twice() {
    let mut redis = Redis::start("emptied", STOCK);
    let (ledger, mut replica) = replica_on(&redis).await;
    let used = replica.refund(1).await;

    redis.crash_and_restart();
    assert_eq!(redis.query::<u32>("DBSIZE"), 0);
    replica.assert_has_no_record_of(&used).await;
    replica.refund(2).await;

    // This time it is a first call that meets the broken connection.
    redis.crash_and_restart();
    replica.refund(3).await;
    assert_eq!(ledger.payments(), [1, 2, 3]);
}

#[tokio::test]
async fn a_restart_from_a_snapshot_without_the_claim_runs_nothing_twice() {
    let mut redis = Redis::start("snapshot", STOCK);
    let (ledger, mut replica) = replica_on(&redis).await;
    let approval = replica.approval(1).await;
    redis.run("SAVE");
    assert_eq!(replica.send(&approval).await, paid(1));

    redis.crash_and_restart();
    assert_eq!(redis.query::<Vec<String>>("KEYS *"), ["elicit:once:id"]);
    replica.assert_has_no_record_of(&approval).await;
    replica.refund(2).await;
    assert_eq!(ledger.payments(), [1, 2]);
}

#[tokio::test]
async fn an_approval_survives_a_restart_if_every_write_is_logged() {
    let mut redis = Redis::start("durable", DURABLE);
    let (ledger, mut replica) = replica_on(&redis).await;
    let approval = replica.approval(1).await;

    // The first restart comes before the run, and the second after it.
    for _ in 0..2 {
        redis.crash_and_restart();
        assert_eq!(replica.send(&approval).await, paid(1));
        assert_eq!(ledger.payments(), [1]);
    }
}

#[tokio::test]
async fn a_restart_ends_an_approval_if_the_log_may_lag() {
    let mut redis = Redis::start("everysec", &["--appendonly", "yes"]);
    let (ledger, mut replica) = replica_on(&redis).await;
    let approval = replica.approval(1).await;

    redis.crash_and_restart();
    replica.assert_has_no_record_of(&approval).await;
    assert_eq!(ledger.payments(), [0; 0]);
}

#[tokio::test]
async fn a_stall_or_a_closed_connection_costs_no_approval() {
    let log = Log::start();
    let redis = Redis::start("stalled", STOCK);
    let (ledger, mut replica) = replica_on(&redis).await;
    for (order, trouble) in [
        (1, "CLIENT PAUSE 1200 WRITE"),
        (2, "CLIENT KILL TYPE normal"),
    ] {
        let approval = replica.approval(order).await;
        redis.run(trouble);
        for _ in 0..2 {
            assert_eq!(replica.send(&approval).await, paid(order), "{trouble}");
        }
    }
    assert_eq!(ledger.payments(), [1, 2]);
    assert_eq!(log.errors(), [""; 0]);
}

#[tokio::test]
async fn a_redis_that_may_evict_is_refused() {
    let log = Log::start();
    let redis = Redis::start("evicting", STOCK);
    let (_, mut replica) = replica_on(&redis).await;
    for policy in ["allkeys-lru", "volatile-ttl"] {
        redis.run(&format!("CONFIG SET maxmemory-policy {policy}"));
        replica.assert_cannot_use_its_store(&first_call(1)).await;
        log.assert_has(&format!("`maxmemory-policy` of `{policy}`"));
    }

    redis.run("CONFIG SET maxmemory-policy noeviction");
    replica.refund(1).await;
}

#[tokio::test]
async fn a_redis_without_config_works_but_is_not_trusted_over_a_restart() {
    const WITHOUT_CONFIG: &[&str] = &[
        "--appendonly",
        "yes",
        "--appendfsync",
        "always",
        "--rename-command",
        "CONFIG",
        "",
    ];
    let mut redis = Redis::start("hosted", WITHOUT_CONFIG);
    let (ledger, mut replica) = replica_on(&redis).await;
    let used = replica.refund(1).await;
    let unused = replica.approval(2).await;

    redis.crash_and_restart();
    assert_eq!(replica.send(&used).await, paid(1));
    replica.assert_has_no_record_of(&unused).await;
    assert_eq!(ledger.payments(), [1]);
}

/// While it is a replica, it takes the data of a primary that never got the claim.
#[tokio::test]
async fn a_redis_is_refused_while_it_is_a_replica_and_runs_nothing_twice_afterwards() {
    let log = Log::start();
    for settings in [STOCK, DURABLE] {
        let redis = Redis::start("demoted", settings);
        let standby = Redis::start("demoted-standby", settings);
        standby.follow(&redis);
        let (ledger, mut replica) = replica_on(&redis).await;
        let approval = replica.approval(1).await;
        standby.catch_up_with(&redis);
        standby.run("REPLICAOF NO ONE");
        assert_eq!(replica.send(&approval).await, paid(1));

        redis.follow(&standby);
        assert_eq!(redis.query::<Vec<String>>("KEYS *"), ["elicit:once:id"]);
        replica.assert_cannot_use_its_store(&first_call(2)).await;
        log.assert_has("replica");
        replica.assert_cannot_use_its_store(&approval).await;

        redis.run("REPLICAOF NO ONE");
        replica.refund(2).await;
        replica.assert_has_no_record_of(&approval).await;
        assert_eq!(ledger.payments(), [1, 2]);
    }
}

/// The old primary becomes a replica, and keeps the connections that it has.
#[tokio::test]
async fn a_failover_that_loses_the_claim_is_followed_and_runs_nothing_twice() {
    for settings in [STOCK, DURABLE] {
        let mut redis = Redis::start("failover", settings);
        let mut standby = Redis::start("failover-standby", settings);
        standby.follow(&redis);
        let (ledger, mut first) = replica_on(&redis).await;
        let mut second = Replica::new(&ledger, redis.store().await).await;
        let approval = first.approval(1).await;
        standby.catch_up_with(&redis);
        standby.run("REPLICAOF NO ONE");
        assert_eq!(first.send(&approval).await, paid(1));

        standby.take_address_of(&mut redis);
        redis.follow(&standby);
        // One learns of the failover from a yes, and the other from a first call.
        first.assert_has_no_record_of(&approval).await;
        second.refund(2).await;
        assert_eq!(ledger.payments(), [1, 2]);
    }
}
